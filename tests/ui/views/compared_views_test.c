/* Comparisons on screen. In viewer/after.folded, blur (550) is new and idle (50) is gone. */
#include "tests/support/screen.h"
#include "tests/support/timed_profiles.h"

#define PAIR "viewer/before.folded viewer/after.folded"
#define REAL "diff/before.pprof diff/after.pprof"

TEST(one_key_goes_through_three_layouts) {
    screen_open(110, 16, PAIR);
    assert_string_equal(screen_selected(), "blur");
    assert_screen("compare-sides");
    screen_keys("L");
    assert_screen("compare-overlay");
    screen_keys("L");
    assert_screen("compare-table");
    screen_keys("L");
    screen_resize(70, 24);
    screen_keys("L");
    assert_screen("compare-stacked");
}

TEST(the_first_screen_names_a_real_regression) {
    screen_open(80, 24, REAL);
    assert_string_equal(screen_selected(), "main.validateCoupon");
    assert_screen("compare-real");
    screen_open(80, 24, "diff/before.pprof diff/rerun.pprof");
    assert_contains(screen_keys("c"), "nothing changed by more than noise");
    screen_open(120, 60, "diff/before.pprof diff/renamed.pprof");
    assert_contains(screen_keys("8"), "Renamed");
}

TEST(cursor_zoom_and_filters_are_shared) {
    screen_open(110, 16, PAIR);
    screen_point(EVENT_PRESS, "parse");
    assert_lacks(screen_keys("<Enter>"), "draw");
    assert_contains(screen_keys("<Esc>x"), "55.0% → 70.0% of all");
    assert_lacks(screen_text(), "build");
}

TEST(sides_swap_and_scales_change) {
    screen_open(120, 17, PAIR " --view top");
    assert_contains(screen_keys("X"), "after.folded → before.folded");
    assert_string_equal(screen_row("gone            550"), "550 0 -550 gone 550 0 -550 gone blur");
    screen_keys("u:scale share<Enter>");
    assert_contains(screen_row("draw"), "40.0% 26.7%");
    assert_contains(screen_keys(":scale rate<Enter>"), "duration");
    screen_open(110, 16, REAL);
    assert_contains(screen_keys("S"), "per second");
    screen_open(110, 16, "viewer/before.folded");
    assert_contains(screen_keys("X"), "this is no comparison");
}

TEST(other_views_show_both_sides) {
    screen_open(110, 18, PAIR);
    screen_keys("3");
    assert_contains(screen_row("▾ render"), "500 1,050 +550 2.10x");
    screen_keys("h4W");
    assert_contains(screen_row("to blur"), "0 550 +550 new");
    screen_open(110, 24, REAL " --source ../producers/regress --view source");
    assert_screen("compare-source");
    screen_keys("5");
    assert_screen("compare-labels");
}

TEST(two_label_values_can_be_marked) {
    screen_open(110, 24, "shop.cpu.pprof --view labels");
    assert_contains(screen_keys("/acme<Enter>m"), "Marked as the base");
    assert_contains(screen_keys("/initech<Enter>m"), "2.20s → 600ms");
    assert_contains(screen_keys("X"), "600ms → 2.20s");
    assert_contains(screen_keys("uu"), "all 7.92s");
    screen_open(110, 24, PAIR " --view timeline");
    assert_contains(screen_text(), "does not say when");
}

TEST(two_ranges_of_time_can_be_marked) {
    screen_open(110, 24, "%s --view timeline", timed_spike());
    screen_keys("g<Space>llllm");
    assert_contains(screen_keys("g<PgDn><Space>llllm"), "100ms → 350ms");
    assert_string_equal(screen_selected(), "spike");
    screen_open(110, 24, "%s deepflow/hex.tsv --view timeline", timed_spike());
    assert_contains(screen_text(), "on-cpu 120ms → ended");
    screen_open(110, 24, "series/goroutine series/goroutine/a1.pprof --view timeline");
    assert_contains(screen_text(), "before only");
    assert_contains(screen_keys("X"), "after  only");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_key_goes_through_three_layouts),
        cmocka_unit_test(the_first_screen_names_a_real_regression),
        cmocka_unit_test(cursor_zoom_and_filters_are_shared),
        cmocka_unit_test(sides_swap_and_scales_change),
        cmocka_unit_test(other_views_show_both_sides),
        cmocka_unit_test(two_label_values_can_be_marked),
        cmocka_unit_test(two_ranges_of_time_can_be_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
