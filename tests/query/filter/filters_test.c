/* What the recorded reference cannot show: corner cases, and where we differ from pprof. */
#include "tests/support/constructed.h"

TEST(filters_cut_recursive_stacks_at_the_right_end) {
    static const char *const cases[][2] = {
        {"--prune-from ^a$", "[no stack] 4\nmain;a;b;a 1\nmain;c 2\n"},
        {"--show-from ^a$", "a;b;a;b 1\n"},
        {"--hide '^(a|b)$'", "main 1\nmain;c 2\n"},
        {"--show ^c$", "c 2\n"},
        {"--ignore ^b$", "main;c 2\n"},
        {"--focus main --focus ^c", "main;c 2\n"},
        {"--focus ^b --ignore ^a$", ""},
        {"--hide ^b --focus ^b", "main;a;a 1\n"},
        {"--focus '(?i)^B(?!x)'", "main;a;b;a;b 1\n"},
    };
    const char *path = text_file("main;a;b;a;b 1\nmain;c 2\n 4\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(stacks_of(path, cases[i][0]), cases[i][1]);
}

TEST(prune_from_can_name_a_go_method) {
    assert_string_equal(
        stacks_of(text_file("main;pkg.(*T).M;x 1\nmain;f(int);x 2\n"), "--prune-from '\\.M$|^f$'"),
        "main;f(int) 2\nmain;pkg.(*T).M 1\n");
}

TEST(bad_patterns_show_the_place) {
    assert_refused(shell("profview top --hide 'ab)c' shop.cpu.pprof"),
                   "unmatched closing parenthesis: ab <-- here )c");
    assert_refused(shell("profview top --where 'tenant=[a' shop.cpu.pprof"), "[a <-- here");
    assert_refused(shell("profview callers '*' shop.cpu.pprof"), "bad pattern");
    assert_refused(shell("profview top --where tenant shop.cpu.pprof"), "has no '='");
    assert_refused(shell("profview top --where bytes=1MB..2kB shop.heap.pprof"),
                   "lower bound first");
}

TEST(catastrophic_patterns_are_stopped) {
    const char *name = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!";
    const char *path = proto_file(
        "1{1:1} 2{1[1] 2[3] 3{1:2 2:1}} 4{1:1 4{1:1}} 5{1:1 2:1} 6'' 6'%s' 6'key'", name);
    static const char *const commands[] = {"top --focus ", "top --prune-from ",
                                           "top --where key=", "callers "};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_refused(shell("profview %s'^(a|aa)+$' %s", commands[i], path),
                       "backtracks too much");
}

TEST(a_missing_key_differs_from_a_missing_value) {
    assert_refused(shell("profview top --where user=x shop.cpu.pprof"),
                   "no such label key \"user\"; there are: endpoint, tenant");
    assert_refused(shell("profview top --group-by tenant,user shop.cpu.pprof"),
                   "no such label key \"user\"");
    const struct outcome outcome = shell("profview top --where tenant=acm shop.cpu.pprof");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "no such value");
    assert_contains(shell("profview top --focus nothing shop.cpu.pprof").err,
                    "the filters leave no samples");
}

TEST(recursion_folds_calls_and_cycles) {
    static const char *const cases[][2] = {
        {"a;a;a;b", "a*3 b*1 "},
        {"a;b;c;b;c", "a*1 b*2 c*2 "},
        {"a;b;c;b;c;b;c;d", "a*1 b*3 c*3 d*1 "},
        {"a;b;c;b;d", "a*1 b*1 c*1 b*1 d*1 "},
        {"a;b;b;c;b;b;c;b;b;c;b;b;c", "a*1 b*4 c*4 "},
        {"a;b;c;c;b;c;c;b;c;c", "a*1 b*3 c*3 "},
        {"a;a;b;c;c;c;c", "a*2 b*1 c*4 "},
        {"a;hidden;a", "a*2 "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(shell_ok("echo '%s 1' | profview tree --fold-recursion --hide hidden "
                                     "--format tsv | awk 'NR > 1 { printf \"%%s*%%s \", $2, $6 }'",
                                     cases[i][0]),
                            cases[i][1]);
    assert_contains(
        shell_ok("profview tree --fold-recursion %s", text_file("a;a 1\na;a;a;a;b 2\n")),
        "3   100%         1  a (x4)\n");
}

static const char *health_of(const char *path) {
    return shell_ok("profview info --format json %s | jq -c '.health | [.cut, .depth_cap, "
                    ".unsymbolized, .empty, .skipped_lines]'",
                    path);
}

TEST(health_weighs_each_flaw) {
    assert_string_equal(
        health_of(text_file("a;b 1\na;[unknown];b 2\n 4\n[truncated];b 8\nbroken\n")),
        "[8,0,2,4,1]\n");
    assert_string_equal(health_of("<(echo 'main;f1 1'; echo \"$(seq -s';' -f g%g 127) 2\")"),
                        "[2,127,0,0,0]\n");
    /* A stack that begins like a shallower one is whole, and so is any if another is deeper. */
    assert_string_equal(health_of("<(echo 'g1;g2 1'; echo \"$(seq -s';' -f g%g 127) 2\")"),
                        "[0,0,0,0,0]\n");
    assert_string_equal(
        health_of("<(echo \"$(seq -s';' -f f%g 130) 1\"; echo \"$(seq -s';' -f g%g 127) 2\")"),
        "[0,0,0,0,0]\n");
}

TEST(an_all_zero_type_names_the_others) {
    const struct outcome outcome =
        shell("profview top %s", proto_file("1{1:1} 1{1:2} 2{1[1] 2[5 0]} 4{1:1 4{1:1}} 5{1:1 2:3} "
                                            "6'' 6'alloc_space' 6'inuse_space' 6'f'"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "alloc_space");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_cut_recursive_stacks_at_the_right_end),
        cmocka_unit_test(prune_from_can_name_a_go_method),
        cmocka_unit_test(bad_patterns_show_the_place),
        cmocka_unit_test(catastrophic_patterns_are_stopped),
        cmocka_unit_test(a_missing_key_differs_from_a_missing_value),
        cmocka_unit_test(recursion_folds_calls_and_cycles),
        cmocka_unit_test(health_weighs_each_flaw),
        cmocka_unit_test(an_all_zero_type_names_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
