#include "tests/support/constructed.h"

/* The text of perf script for stacks such as "main;?libc.so.6;!read", one sample each. After "?" is
 * the binary of a nameless frame, and after "!" a function of the kernel. */
static const char *perf_file(const char *stacks) {
    struct buffer text = {0};
    for (struct span rest = span_of(stacks); rest.length;) {
        buffer_add_text(&text, "app 7 1.000000: 1 cycles:\n");
        for (struct span stack = span_take_word(&rest); stack.length;) {
            const size_t cut = span_find_last(stack, ';');
            struct span frame = span_from(stack, cut == SPAN_NOT_FOUND ? 0 : cut + 1);
            stack.length = cut == SPAN_NOT_FOUND ? 0 : cut;
            if (span_is(frame, "?"))
                buffer_add_text(&text, "\t27bb8274be595550 [unknown] ([unknown])\n");
            else if (span_take_prefix(&frame, "?"))
                buffer_printf(&text, "\t1040 [unknown] (/no/%.*s)\n", SPAN_QUOTE(frame));
            else if (span_take_prefix(&frame, "!"))
                buffer_printf(&text, "\tffffffff81000cb2 %.*s ([kernel.kallsyms])\n",
                              SPAN_QUOTE(frame));
            else
                buffer_printf(&text, "\t1228 %.*s (/no/app)\n", SPAN_QUOTE(frame));
        }
        buffer_add_byte(&text, '\n');
    }
    return text_file(keep(buffer_detach(&text)));
}

static const char *warnings_of(const char *path) {
    return shell_ok("profview top %s 2>&1 >/dev/null", path);
}

TEST(the_share_without_names_is_that_of_the_leaves) {
    const char *path =
        perf_file("?app;a;b;?libz.so ?app;a;b;?libz.so ?app;a;b;c ?app;a;b;?perf-7.map");
    assert_contains(
        warnings_of(path),
        "75.0% in code without names: libz.so 50.0%, perf-7.map 25.0%; give a copy with symbols");
    assert_string_equal(shell_ok("profview info --format json %s | jq -c '.health | [.nameless, "
                                 ".unsymbolized, (.missing_binaries[] | [.path, .total, .flat])]'",
                                 path),
                        "[3,4,[\"/no/libz.so\",2,2],[\"/no/perf-7.map\",1,1],[\"/no/app\",1,0]]\n");
    assert_contains(warnings_of(perf_file("main;?perf-7.map")), "write a perf map");
    assert_contains(warnings_of(text_file("main;[libz.so.1] 1\nmain;0x4f2a 2\nmain;[idle] 1\n")),
                    "75.0% in code without names: no known binary 50.0%, libz.so.1 25.0%");
}

TEST(nameless_callers_are_a_concern_only_in_stretches) {
    assert_string_equal(warnings_of(perf_file("?;?app;main;?libffi.so;work")), "");
    assert_contains(warnings_of(perf_file("main;?node;?node;?node;memcpy")),
                    "callers in node have no names");
}

TEST(a_dropped_allocator_leaves_its_cost_to_a_nameless_caller) {
    assert_contains(warnings_of(proto_file("1{1:1} 2{1[1 2] 2[5]} 4{1:1 4{1:1}} 4{1:2 3:4096} "
                                           "5{1:1 2:2} 7:2 6'' 6'space' 6'malloc'")),
                    "100% in code without names");
}

TEST(stacks_that_stop_early_get_advice) {
    static const char *const shallow[] = {"scan", "?;?;?;scan", "?;write;!a;!b;!c;!d",
                                          "parse;scan"};
    static const char *const whole[] = {
        "main", "main;scan", "?libc.so.6;worker", "start_thread;worker", "a;b;c", "!a;!b", "?;?"};
    for (size_t i = 0; i < COUNT_OF(shallow); i++)
        assert_contains(warnings_of(perf_file(shallow[i])),
                        "100% in stacks that stop after a frame or two; build with frame pointers");
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        assert_lacks(warnings_of(perf_file(whole[i])), "frame pointers");
    assert_lacks(warnings_of("perf/flat.txt"), "frame pointers");
    assert_lacks(warnings_of("<(profview convert perf/flat.txt --to pprof)"), "frame pointers");
    assert_lacks(warnings_of("go-text/goroutine.txt"), "frame pointers");
    assert_string_equal(warnings_of(text_file("a 1\nb;c 1\n")), "");
}

TEST(filler_is_no_depth_cap) {
    assert_string_equal(
        shell_ok("profview info --format json %s | jq -c '.health | [.cut, .nameless, .empty]'",
                 proto_file("1{1:1} 2{1[%s] 2[4]} 4{1:1 3:-1} 6'' 6'threadcreate'",
                            shell_ok("printf '1 %%.0s' {1..31}; printf 1"))),
        "[0,0,4]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_share_without_names_is_that_of_the_leaves),
        cmocka_unit_test(nameless_callers_are_a_concern_only_in_stretches),
        cmocka_unit_test(a_dropped_allocator_leaves_its_cost_to_a_nameless_caller),
        cmocka_unit_test(stacks_that_stop_early_get_advice),
        cmocka_unit_test(filler_is_no_depth_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
