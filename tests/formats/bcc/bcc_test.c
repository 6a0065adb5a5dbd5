/* The fixtures are constructed from the print statements of bcc 0.26. */
#include "tests/support/constructed.h"
#include "tests/support/text_profiles.h"

#define ENTRY "    schedule\n    main\n    -                shop (7)\n        1500\n\n"

static const struct profile *fixture(const char *path) {
    return text_profile(read_whole_file(path).data);
}

TEST(profile_counts_samples) {
    assert_string_equal(text_samples(fixture("bcc/profile.txt"), "samples"),
                        "main;tax;do_page_fault[k];clear_page[k] comm=shop pid=4100 4\n"
                        "[Missed User Stack] comm=Web Content pid=77 5\n"
                        "main;price(std::pair<int, int>) comm=shop pid=4100 1200\n");
    assert_reads_as_saved("bcc/profile.txt");
}

TEST(stackcount_counts_calls) {
    assert_string_equal(text_samples(fixture("bcc/stackcount.txt"), "calls"),
                        "main;tax;malloc comm=shop pid=4100 25\n"
                        "main;price;malloc comm=shop pid=4100 75\n");
}

TEST(only_the_first_line_gives_a_unit) {
    static const char sample[] = "main;schedule comm=shop pid=7 1500\n";
    const struct profile *waits =
        text_profile("Tracing off-CPU time (us) of PID 7 by user stack for 5 secs.\n\n" ENTRY);
    assert_string_equal(text_samples(waits, "off-cpu"), sample);
    assert_string_equal(profile_text(waits, waits->types.items[0].unit), "microseconds");
    assert_string_equal(text_samples(text_profile(ENTRY), "weight"), sample);
    assert_string_equal(text_samples(text_profile("schedule\nmain\n- shop (7)\n1500\n"), "weight"),
                        sample);
}

TEST(losses_are_reported) {
    assert_contains(
        text_notes(text_profile(ENTRY "WARNING: 3 stack traces could not be displayed.\n")),
        "bcc says: WARNING: 3");
    const struct profile *profile = text_profile("    f\n    - a (1)\n        1,500\n\n" ENTRY);
    assert_contains(text_notes(profile), "\"1,500\" is no count");
    assert_string_equal(text_samples(profile, "weight"), "main;schedule comm=shop pid=7 1500\n");
}

TEST(an_unfinished_listing_is_cut_short) {
    static const char *const cut[] = {
        ENTRY "    schedule\n",
        "Sampling at 49 Hertz of all threads by user stack... Hit",
        ENTRY "    main\n    -   shop (7)\n        15",
        "Tracing 1 functions for \"f\"... Hit Ctrl-C to end.\n  f\n    3\n\n",
    };
    for (size_t i = 0; i < COUNT_OF(cut); i++)
        assert_refused(shell("profview top --strict %s", text_file(cut[i])), "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profile_counts_samples),
        cmocka_unit_test(stackcount_counts_calls),
        cmocka_unit_test(only_the_first_line_gives_a_unit),
        cmocka_unit_test(losses_are_reported),
        cmocka_unit_test(an_unfinished_listing_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
