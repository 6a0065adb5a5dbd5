/* Every option does its job or is refused. */
#include "tests/support/constructed.h"

static struct outcome run(const char *arguments) {
    return shell("cd $SCRATCH && profview %s", arguments);
}

static void assert_same_output(const char *a, const char *b) {
    assert_string_equal(shell_ok("cd $SCRATCH && profview %s", a),
                        shell_ok("cd $SCRATCH && profview %s", b));
}

static int write_inputs(__attribute__((unused)) void **state) {
    scratch_file("a", SPAN("main;price 10\nmain;tax 20\n"));
    scratch_file("b", SPAN("main;price 30\nmain;tax 20\n"));
    scratch_file("ab", SPAN("main;price 10 30\nmain;tax 20 20\n"));
    scratch_file("cpu", proto_bytes("1{1:1 2:2} 2{2[30000000]} 6'' 6'cpu' 6'nanoseconds'"));
    scratch_file("perf.data", SPAN("PERFILE2 and so on"));
    scratch_file("expected", SPAN("{\"stacks\": [], \"note\": \"none\"}"));
    return 0;
}

TEST(options_without_effect_are_refused) {
    static const char *const cases[][2] = {
        {"top cpu --unit ms", "cpu is in nanoseconds"},
        {"diff cpu cpu --unit samples", "cpu is in nanoseconds"},
        {"check --capture cpu --unit ms", "cpu is in nanoseconds"},
        {"top cpu --strip-offsets", "--strip-offsets is for folded"},
        {"top a --ark-layout 8x24", "--ark-layout is for"},
        {"top a --timeout 5s", "--timeout is for a URL"},
        {"check expected a -H 'A: b'", "--header is for a URL"},
        {"top perf.data --input-format folded", "always read as perf.data or perf-script"},
        {"top a --binary absent", "--binary absent: No such file"},
        {"top a --binary /bin/sh --no-symbolize", "exclude each other"},
        {"top a --symbols . --no-symbolize", "--symbols has no effect"},
        {"labels a --own-only", "--own-only has no effect on labels"},
        {"top a --relative --format json", "--relative is for text"},
        {"diff ab --type after", "two columns"},
        {"diff cpu cpu --type x --base-type cpu --new-type cpu", "--type has no effect"},
        {"labels a --group-by file", "--group-by has no effect on labels"},
        {"info a --granularity line", "--granularity has no effect on info"},
        {"growth a b --group-by file", "--group-by has no effect on growth"},
        {"convert a --to folded --invert", "--invert is for svg"},
        {"convert a --to svg --scale share", "--scale is for a comparison"},
        {"convert a --to pprof --granularity file", "keeps whole frames"},
        {"--print-theme dark a", "takes no input"},
        {"a --swap", "--swap is for a comparison"},
        {"a --view flame", "--view flame needs the viewer"},
        {"a b --view tree", "only top for a comparison"},
        {"ab --view tree", "only top for a comparison"},
        {"a --view info --granularity line", "has no effect on info"},
        {"a --zoom main", "--zoom is for the viewer"},
        {"a --invert", "--invert is for the viewer"},
        {"ab --full-names", "--full-names is for the viewer"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(run(cases[i][0]), cases[i][1]);
}

TEST(a_unit_is_for_the_inputs_that_lack_one) {
    assert_same_output("top cpu --unit ns", "top cpu");
    assert_string_equal(
        run("diff a cpu --unit ms --format json | jq -c '[.unit, .base_total, .new_total]'").out,
        "[\"nanoseconds\",30000000,30000000]\n");
}

TEST(a_pipe_gets_the_report_of_the_view) {
    assert_same_output("a --view tree --invert", "tree a --invert");
    assert_same_output("a --view info --format json", "info a --format json");
    assert_same_output("a --full-names", "top a");
    assert_same_output("a b --swap", "diff b a");
    assert_same_output("ab --type before", "top ab --type before");
    assert_string_equal(run("--format json <ab | jq -c '[.base_total, .new_total]'").out,
                        "[30,50]\n");
    assert_string_equal(run("ab --swap --format json | jq -c '[.base_total, .new_total]'").out,
                        "[50,30]\n");
}

TEST(info_says_what_the_filters_keep) {
    assert_contains(run("info b --focus price").out, "keep 60.0% of weight");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_without_effect_are_refused),
        cmocka_unit_test(a_unit_is_for_the_inputs_that_lack_one),
        cmocka_unit_test(a_pipe_gets_the_report_of_the_view),
        cmocka_unit_test(info_says_what_the_filters_keep),
    };
    return cmocka_run_group_tests(tests, write_inputs, NULL);
}
