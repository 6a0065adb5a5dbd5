/* The fixtures were recorded by Austin 3.7 and 2; awk sums their columns. */
#include "tests/support/constructed.h"
#include "tests/support/text_profiles.h"

#define HEADER(mode) "# austin: 3.7.0\n# interval: 100\n# mode: " mode "\n\n"
#define END "\n# duration: 2000\n"

TEST(each_mode_has_its_types) {
    /* The sum is over awk's fields, with commas as blanks. */
    static const struct {
        const char *file, *option, *type_and_unit, *sum;
    } cases[] = {
        {"wall", "", "wall microseconds", "$NF"},
        {"wall", "--type samples", "samples count", "1"},
        {"cpu", "", "cpu microseconds", "$NF"},
        {"memory", "", "memory_growth bytes", "$NF > 0 ? $NF : 0"},
        {"memory", "--type memory_release", "memory_release bytes", "$NF < 0 ? -$NF : 0"},
        {"full", "", "wall microseconds", "$(NF-2)"},
        {"full", "--type cpu", "cpu microseconds", "$(NF-1) ? 0 : $(NF-2)"},
        {"full", "--type memory_growth", "memory_growth bytes", "$NF > 0 ? $NF : 0"},
        {"full-2", "", "wall microseconds", "$(NF-2)"},
        {"full-2", "--type memory_growth", "memory_growth bytes", "$(NF-1)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            shell_ok("profview top --strict --format json %s austin/%s.txt | "
                     "jq -r '\"\\(.type) \\(.unit) \\(.total)\"'",
                     cases[i].option, cases[i].file),
            shell_ok("awk -F '[ ,]' '/^P/ { sum += (%s) } END { print \"%s\", sum }' austin/%s.txt",
                     cases[i].sum, cases[i].type_and_unit, cases[i].file));
    assert_reads_as_saved("austin/full.txt");
}

TEST(process_and_thread_are_labels) {
    const struct profile *profile = text_profile(
        HEADER("full") "P7;T0:7;a.py:f:1;:GC: 10,0,-8\nP9;T7f0a;a.py:g:2 20,1,4\n" END);
    assert_string_equal(text_samples(profile, "memory"),
                        "a.py:f:1;:GC: pid=7 thread=0:7 -8\na.py:g:2 pid=9 thread=7f0a 4\n");
    assert_int_equal(profile->meta.duration_ns, 2000000);
}

TEST(a_line_number_is_no_frame) {
    assert_string_equal(
        text_samples(text_profile(HEADER("cpu") "P7;T7;a.py:f;L1;a.py:g;L22 5\n" END), "cpu"),
        "a.py:f:1;a.py:g:22 pid=7 thread=7 5\n");
    assert_string_equal(text_samples(text_profile("P7;T7;f (a.py);L1;<idle> 5\n"), "weight"),
                        "f (a.py:1);<idle> pid=7 thread=7 5\n");
}

TEST(joined_recordings_keep_their_modes_apart) {
    const struct profile *profile =
        text_profile(HEADER("wall") "P7;T7;a 5\n" END HEADER("memory") "P7;T7;b 9\n" END);
    assert_string_equal(text_samples(profile, "wall"), "a pid=7 thread=7 5\n");
    assert_string_equal(text_samples(profile, "memory"), "b pid=7 thread=7 9\n");
}

TEST(other_lines_are_never_samples) {
    assert_contains(text_notes(text_profile(HEADER("wall") "P7;T7;a 5\ntook 12\n" END)),
                    "skipped 1 line: line 6");
    assert_contains(text_refusal(HEADER("full") "P7;T7;a 5;0;4\nP7;T7;b 5;1;4\n" END),
                    "no line is a sample of Austin");
    assert_true(text_profile("P7;T7;a 1 2\nP7;T7;b 3 4\n")->meta.is_pair);
}

TEST(a_recording_without_its_end_is_cut_short) {
    static const char *const cut[] = {
        HEADER("wall") "P7;T7;a 5\n",
        HEADER("full") "P7;T7;a 5,0,0\nP7;T7;a 5",
        HEADER("wall") "P7;T7;a 5\n" HEADER("wall") "P7;T7;a 5\n" END,
        "P7;T7;a 5\nP7;T7;a 14",
    };
    for (size_t i = 0; i < COUNT_OF(cut); i++) {
        assert_contains(text_notes(text_profile(cut[i])), "cut short");
        assert_refused(shell("profview top --strict %s", text_file(cut[i])), "cut short");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_has_its_types),
        cmocka_unit_test(process_and_thread_are_labels),
        cmocka_unit_test(a_line_number_is_no_frame),
        cmocka_unit_test(joined_recordings_keep_their_modes_apart),
        cmocka_unit_test(other_lines_are_never_samples),
        cmocka_unit_test(a_recording_without_its_end_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
