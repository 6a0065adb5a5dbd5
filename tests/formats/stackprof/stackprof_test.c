#include "tests/support/mutants.h"
#include "tests/support/producer_reports.h"
#include "tests/support/text_profiles.h"

#define FRAMES                                                                                     \
    "\"frames\": {\"7\": {\"name\": \"main\", \"file\": \"a.rb\", \"line\": 1, "                   \
    "\"total_samples\": 5},"                                                                       \
    "\"9\": {\"name\": \"f\", \"file\": \"a.rb\", \"line\": 4, \"samples\": 5, "                   \
    "\"total_samples\": 5, "                                                                       \
    "\"lines\": {\"5\": [2, 2], \"6\": [3, 3]}}}"

TEST(top_equals_the_text_of_stackprof) {
    assert_top_has_report("calls/stacks.stackprof.json", NULL);
    assert_top_has_report("calls/graph.stackprof.json", NULL);
    assert_lacks(shell("profview tree calls/stacks.stackprof.json").err, "estimated");
    assert_contains(shell("profview tree calls/graph.stackprof.json").err, "estimated");
}

TEST(lines_come_from_the_stacks_or_else_from_the_functions) {
    assert_string_equal(
        stacks_of(text_file("{\"raw\": [2, 7, 9, 5], " FRAMES "}"), "--granularity line"),
        "main a.rb;f a.rb:5 2\nmain a.rb;f a.rb:6 3\n");
    assert_string_equal(
        stacks_of(text_file("{" FRAMES ", \"raw\": [2, 7, 9, 5], \"raw_lines\": [2, 2, 6, 5]}"),
                  "--granularity line"),
        "main a.rb:2;f a.rb:6 5\n");
}

TEST(samples_have_their_times) {
    const char *path = text_file(
        "{" FRAMES ", \"raw\": [2, 7, 9, 2, 1, 7, 1], \"raw_timestamp_deltas\": [10, 1000, 1000]}");
    assert_string_equal(stacks_of(path, "--since +1500us"), "main 1\n");
}

TEST(damage_is_named) {
    assert_contains(text_refusal("{" FRAMES ", \"raw\": [2, 7, 8, 5]}"),
                    "the frame 8, which is not listed");
    assert_contains(text_refusal("{" FRAMES ", \"raw\": [3, 7, 9, 5]}"), "ends inside a stack");
    assert_true(load_mutants("stackprof", read_whole_file("calls/stacks.stackprof.json"), 150) > 0);
    assert_true(load_mutants("stackprof", read_whole_file("calls/graph.stackprof.json"), 150) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_equals_the_text_of_stackprof),
        cmocka_unit_test(lines_come_from_the_stacks_or_else_from_the_functions),
        cmocka_unit_test(samples_have_their_times),
        cmocka_unit_test(damage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
