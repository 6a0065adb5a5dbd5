/* The fixtures are stacks of tests/producers/threads/shop.cc. */
#include "tests/support/constructed.h"
#include "tests/support/text_profiles.h"

TEST(each_thread_is_a_sample) {
    assert_contains(stacks_of("threads/eu-stack.txt", "--strict --raw-names"),
                    ";shop::Till::operator()(char const*, int (*)(int)) const;pause 3\n");
    assert_contains(text_top("--strict --granularity file threads/eu-stack-verbose.txt", "cum"),
                    "shop.cc\t5\n");
    assert_reads_as_saved("threads/eu-stack.txt");
}

TEST(options_add_modules_lines_and_inlining) {
    const struct profile *profile = text_profile("PID 7 - process\nTID 8:\n"
                                                 "#0  0x0000000000401000     round - /srv/shop\n"
                                                 "    shop.c:12:5\n"
                                                 "#1  0x0000000000401000     price - /srv/shop\n"
                                                 "#2  0x0000000000401100 - 1 walk - /srv/shop\n"
                                                 "#3  0x0000000000401100 - 1 walk - /srv/shop\n"
                                                 "#4  0x0000000000401200 - 1 - /srv/shop\n");
    assert_string_equal(text_samples(profile, "samples"),
                        "0x401200;walk;walk;price;round[i] tid=8 1\n");
    assert_string_equal(profile_text(profile, text_leaf(profile, 0)->file), "shop.c");
    assert_int_equal(text_leaf(profile, 0)->line, 12);
    assert_string_equal(text_binary(profile, text_leaf(profile, 0)), "/srv/shop");
}

TEST(an_unfinished_thread_is_cut_short) {
    assert_refused(shell("printf 'TID 8:\\n#0  0x401 f\\nTID 9:\\n' | profview top --strict"),
                   "cut short");
    assert_refused(shell("printf 'TID 8:\\n#0  0x401 f\\n#1  0x402 ma' | profview top --strict"),
                   "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_is_a_sample),
        cmocka_unit_test(options_add_modules_lines_and_inlining),
        cmocka_unit_test(an_unfinished_thread_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
