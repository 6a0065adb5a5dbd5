#include "tests/support/constructed.h"
#include "tests/support/mutants.h"
#include "tests/support/text_profiles.h"

#define BAR(title, x, y, width)                                                                    \
    "<g><title>" title "</title><rect x='" #x "' y='" #y "' width='" #width "'/></g>\n"

TEST(a_graph_gives_the_stacks_that_it_was_drawn_from) {
    const char *stacks = stacks_of("calls/drawn.folded", "--raw-names");
    assert_string_equal(stacks_of("calls/drawn.svg", "--raw-names"), stacks);
    assert_string_equal(stacks_of("calls/icicle.svg.gz", "--raw-names"), stacks);
    assert_contains(shell_ok("profview top calls/icicle.svg.gz"), "time 4ms");
}

TEST(inferno_has_lines_in_its_names) {
    assert_string_equal(
        shell_ok("profview top --format json calls/inferno.svg.gz | jq .total"),
        shell_ok("gzip -dc calls/inferno.svg.gz | grep -oP '<title>all \\(\\K\\d+'"));
    assert_contains(shell_ok("profview top -n 1 --granularity line calls/inferno.svg.gz"),
                    "checksum books.py:4");
}

TEST(our_own_graph_is_read_back) {
    shell_ok("profview convert --force shop.cpu.pprof -o $SCRATCH/own.svg");
    assert_string_equal(shell_ok("profview top --format tsv $SCRATCH/own.svg | cut -f1-3"),
                        shell_ok("profview top --format tsv shop.cpu.pprof | cut -f1-3"));
    assert_contains(shell_ok("profview top $SCRATCH/own.svg"), "cpu 7.92s");
    assert_refused(shell("profview convert --invert shop.cpu.pprof --to svg | profview top -"),
                   "drawn from");
}

/* The middle of c lies over a, which has no room for it. */
TEST(a_bar_that_rounding_moved_finds_its_caller) {
    assert_string_equal(
        stacks_of(text_file("<svg>" BAR("all (20,000 samples, 100%)", 10, 90, 1180)
                                BAR("a (2 samples, 0.01%)", 10, 70, 0.2)
                                    BAR("b (3 samples, 0.01%)", 10.2, 70, 0.1)
                                        BAR("c (3 samples, 0.01%)", 10.1, 50, 0.1) "</svg>"),
                  "--focus '^[abc]$'"),
        "a 2\nb;c 3\n");
}

TEST(a_differential_graph_says_what_it_gives) {
    assert_contains(
        text_notes(text_profile("<svg id=\"details\">" BAR("all (2.5 ms, 100%)", 0, 9, 9)
                                    BAR("f (2.5 ms, 100.00%; +1.20%)", 0, 5, 9) "</svg>")),
        "the values of its new side");
}

TEST(damage_is_named) {
    assert_refused(shell("head -n -3 calls/drawn.svg | profview top -"), "cut short");
    assert_contains(text_refusal("<svg>" BAR("f (2 samples, 100%)", 0, 9, 9) "</svg>"),
                    "titled \"all\"");
    assert_contains(text_refusal("<svg>" BAR("all (2 samples, 100%)", 0, 9, 9)
                                     BAR("f (1 samples, 50%)", 40, 5, 4) "</svg>"),
                    "f stands on no other");
    assert_true(load_mutants("svg", read_whole_file("calls/drawn.svg"), 100) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_gives_the_stacks_that_it_was_drawn_from),
        cmocka_unit_test(inferno_has_lines_in_its_names),
        cmocka_unit_test(our_own_graph_is_read_back),
        cmocka_unit_test(a_bar_that_rounding_moved_finds_its_caller),
        cmocka_unit_test(a_differential_graph_says_what_it_gives),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
