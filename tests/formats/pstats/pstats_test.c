#include "tests/support/mutants.h"
#include "tests/support/producer_reports.h"

TEST(top_equals_pstats_in_recursions_too) {
    assert_top_has_report("calls/books.pstats", NULL);
    assert_top_has_report("calls/profile.pstats", NULL);
    assert_lacks(shell_ok("profview top calls/books.pstats"), "estimate");
}

/* By the program: compound runs 10 times, and each of the parsers 5. */
TEST(calls_are_counted) {
    assert_string_equal(shell_ok("profview callers '^checksum' --format tsv calls/books.pstats | "
                                 "awk '$2 == \"caller\" { print $3, $5, $6 }' | sort"),
                        "compound 10 false\nparse_sum 5 false\nparse_term 5 false\n");
    assert_contains(shell_ok("profview top --type calls --format tsv calls/books.pstats"),
                    "\nchecksum\t20\t");
    assert_contains(shell_ok("profview callers '^checksum' calls/profile.pstats"),
                    "from compound  10 calls (estimate)");
}

TEST(functions_have_their_places) {
    assert_contains(
        shell_ok("profview source compound --source ../producers/calls calls/books.pstats"),
        "def compound(years):");
    assert_contains(
        shell_ok("profview top --format tsv calls/books.pstats | grep builtins.sorted | cut -f4,5"),
        "\tlibrary\n");
}

TEST(damage_is_placed) {
    assert_refused(shell("head -c 200 calls/books.pstats | profview top -"),
                   "the file is cut short");
    assert_refused(shell("profview top foreign/profile-code.bin"), "python -m cProfile");
    assert_true(load_mutants("pstats", read_whole_file("calls/books.pstats"), 300) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_equals_pstats_in_recursions_too),
        cmocka_unit_test(calls_are_counted),
        cmocka_unit_test(functions_have_their_places),
        cmocka_unit_test(damage_is_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
