/* The numbers are those of asm/annotate.tsv, and the addresses objdump's. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

#define SOURCE " --source " SOURCE_DIR "/tests/producers/asm"
#define TILL "asm/till.data --type samples --symbols $SCRATCH" SOURCE

/* A copy is newer than its source, whatever the order of the checkout. */
static int copy_binary(void **state) {
    (void)state;
    shell_ok("cp asm/till $SCRATCH");
    return 0;
}

/* Whether the cursor is on the first row that shows the text. */
static bool is_selected(const char *text) {
    const struct style selected = session_style(&screen_app()->session, ROLE_SELECTED);
    return screen_style(text).background == selected.background;
}

TEST(it_opens_from_source_at_the_hottest_instruction_and_goes_back) {
    screen_open(80, 24, TILL " --select digest");
    screen_keys("7D");
    assert_screen("asm");
    assert_true(is_selected("1251"));
    screen_keys("<Esc>");
    assert_ptr_equal(screen_app()->session.display.view, &view_source);
    screen_keys("D?<Esc><Esc>");
    assert_ptr_equal(screen_app()->session.display.view, &view_source);
}

TEST(it_is_drawn_wide_and_in_ascii) {
    screen_open(150, 40, TILL " --select digest");
    screen_keys("D/jne<Enter><Esc>");
    assert_screen("asm-wide");
    screen_open(80, 24, TILL " --select main");
    screen_use_ascii();
    screen_keys("D<Space>");
    assert_screen("asm-ascii");
}

TEST(hot_instructions_are_visited_in_order_of_cost) {
    static const char *const steps[][2] = {{"l", "1258"}, {"l", "1262"}, {"l", "124a"},
                                           {"l", "1251"}, {"h", "124a"}, {"*", "1251"},
                                           {"gl", "1251"}};
    screen_open(80, 24, TILL " --select digest");
    screen_keys("D");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        screen_keys(steps[i][0]);
        assert_true(is_selected(steps[i][1]));
    }
}

TEST(jumps_are_followed_and_returned_from) {
    screen_open(80, 60, TILL " --select digest");
    screen_keys("D/jne<Enter><Enter>");
    assert_true(is_selected("lea "));
    screen_keys("<Esc>");
    assert_true(is_selected("1272"));
    screen_keys("/je <Enter><Enter>");
    assert_true(is_selected("%rax,%rdi"));
    assert_contains(screen_keys("<Enter>"), "Only jumps and calls");
}

TEST(calls_are_entered_with_or_without_samples) {
    screen_open(80, 60, TILL " --select main");
    screen_keys("D<Enter>");
    assert_string_equal(screen_selected(), "digest");
    assert_true(is_selected("1251"));
    screen_keys("<Esc>");
    assert_string_equal(screen_selected(), "main");
    assert_true(is_selected("108a"));
    screen_keys("ll");
    assert_true(is_selected("*%rax"));
    screen_keys("<Enter>");
    assert_string_equal(screen_selected(), "digest");
    const char *text = screen_keys("<Esc>/call.*audit<Enter><Enter>");
    assert_contains(text, "no samples");
    assert_contains(text, "not decoded");
    screen_keys("<Esc>");
    assert_true(is_selected("<audit>"));
}

TEST(an_inlined_function_leads_to_its_hosts) {
    screen_open(80, 30, TILL " --select mix");
    screen_keys("D");
    assert_screen("asm-inlined");
    screen_keys("g<Enter>");
    assert_string_equal(screen_selected(), "digest");
}

TEST(the_cursor_outlasts_a_filter_and_a_change_of_size) {
    screen_open(80, 24, TILL " --select main");
    screen_keys("Dl:ignore digest<Enter>");
    assert_true(is_selected("10a2"));
    screen_resize(150, 30);
    screen_keys("");
    assert_true(is_selected("10a2"));
    assert_contains(screen_keys(":granularity binaries<Enter>"), "till");
}

TEST(it_says_why_there_is_no_code) {
    screen_open(80, 14, "viewer/before.folded");
    screen_keys("D");
    assert_screen("asm-no-addresses");
    screen_keys("<Enter>lh*e<Space>G");
    screen_open(80, 24, "%s --symbols $SCRATCH",
                frames_file("digest||||till|0x1251 3\ndigest||||till 4\n"));
    assert_contains(screen_keys("D"), "Not shown: 4 57.1% of all: the profile has no addresses");
}

TEST(a_comparison_has_both_sides) {
    screen_open(80, 24, "%s %s --symbols $SCRATCH" SOURCE,
                frames_file("digest||||till|0x1251 300\n"),
                frames_file("digest||||till|0x1251 800\n"));
    screen_keys("D");
    assert_contains(screen_row("before"), "before after change");
    assert_contains(screen_row("1251"), "300 800 +500");
}

TEST(any_keys_leave_it_whole) {
    static const char *const keys[] = {"j",      "k",       "<Enter>", "<Enter>", "<Esc>", "l",
                                       "h",      "<Space>", "D",       "D",       "g",     "G",
                                       "<PgDn>", "a",       "u",       "I",       "R",     "x"};
    uint64_t seed = 16;
    screen_open(80, 24, TILL " --select main");
    for (int i = 0; i < 600; i++) {
        if (i % 50 == 0)
            screen_resize(20 + (int)(random_next(&seed) % 150), 6 + (int)(random_next(&seed) % 40));
        screen_keys(keys[random_next(&seed) % COUNT_OF(keys)]);
    }
    screen_resize(80, 24);
    assert_contains(screen_keys("r1D"), "address");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_from_source_at_the_hottest_instruction_and_goes_back),
        cmocka_unit_test(it_is_drawn_wide_and_in_ascii),
        cmocka_unit_test(hot_instructions_are_visited_in_order_of_cost),
        cmocka_unit_test(jumps_are_followed_and_returned_from),
        cmocka_unit_test(calls_are_entered_with_or_without_samples),
        cmocka_unit_test(an_inlined_function_leads_to_its_hosts),
        cmocka_unit_test(the_cursor_outlasts_a_filter_and_a_change_of_size),
        cmocka_unit_test(it_says_why_there_is_no_code),
        cmocka_unit_test(a_comparison_has_both_sides),
        cmocka_unit_test(any_keys_leave_it_whole),
    };
    const int failed = cmocka_run_group_tests(tests, copy_binary, NULL);
    screen_close();
    return failed;
}
