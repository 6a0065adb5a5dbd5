#include "tests/support/constructed.h"

static const char *arrows(const char *stacks, const char *options) {
    return shell_ok(
        "profview convert --to dot %s %s | sed -nE 's/^(n[0-9]+) \\[label=\"([^\\]*).*/\\1 \\2/p; "
        "s/^(n.* -> n[0-9]+) .label=\" ([^\"]*)\"[^s]*(style=dotted)?.*/\\1 \\2 \\3/p'",
        options, text_file(stacks));
}

TEST(arrows_count_once_per_stack) {
    assert_string_equal(
        arrows("main;a;b;a;b 5\nmain;b 2\n", ""),
        "n1 b\nn2 main\nn3 a\nn1 -> n3 5 \nn2 -> n3 5 \nn2 -> n1 2 \nn3 -> n1 5 \n");
}

TEST(a_dotted_arrow_passes_through_what_is_left_out) {
    const char *stacks = "main;a;leaf 5\nmain;b;leaf 5\nmain 1\n";
    assert_string_equal(arrows(stacks, "-n 2"), "n1 main\nn2 leaf\nn1 -> n2 10 style=dotted\n");
    assert_string_equal(arrows(stacks, "--min-percent 50 --min-call-percent 95"),
                        "n1 main\nn2 leaf\n");
}

TEST(names_stay_text) {
    assert_contains(shell_ok("profview convert --to dot %s", text_file("say\"hi\\N&lt\x1b 1\n")),
                    "label=\"say\\\"hi\\\\N&amp;lt\\\\x1b\\n");
    assert_refused(shell("profview convert --to svg -n 3 shop.cpu.pprof"), "--rows is for dot");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrows_count_once_per_stack),
        cmocka_unit_test(a_dotted_arrow_passes_through_what_is_left_out),
        cmocka_unit_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
