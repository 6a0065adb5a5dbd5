/* The timeline's lanes and the flame chart. What the stalls hold is in tests/producers/stall. */
#include "tests/support/screen.h"

TEST(two_keys_find_the_lock_holder_in_perfs_recording) {
    screen_open(100, 30, "stall/perf.txt.gz");
    screen_keys("6*");
    assert_screen("stall-perf");
    assert_contains(screen_row("compactor, +"), "compactor, +1.2s to +1.4");
    assert_string_equal(screen_selected(), "compact_log");
    assert_contains(screen_keys("M"), "This range has more compact_log than the rest");
}

TEST(two_keys_find_it_in_a_flight_recording_where_it_is_one_of_the_workers) {
    screen_open(100, 30, "stall/stall.jfr.gz");
    screen_keys("6*");
    assert_contains(screen_row("worker-3, +"), "worker-3, +1.2");
    assert_string_equal(screen_selected(), "stall.Stall.compactLog");
    screen_keys("<Enter>u");
    assert_ptr_equal(screen_app()->session.display.view, &view_chart);
    assert_screen("stall-jfr-chart");
}

TEST(lanes_scroll_through_a_thousand_threads) {
    struct buffer text = {0};
    for (int thread = 1; thread <= 1000; thread++)
        buffer_printf(&text, "t%d 7/%d 5.%06d: %d cpu-clock:\n\t10 work%d (/app)\n\n", thread,
                      thread, thread * 900, (2000 - thread) * 1000, thread);
    screen_open(80, 24, "%s --view timeline", scratch_file("many.txt", buffer_span(&text)));
    buffer_release(&text);
    assert_contains(screen_text(), " t1 ");
    assert_lacks(screen_text(), " t777 ");
    assert_contains(screen_keys("/t777<Enter>"), " t777 ");
    assert_contains(screen_row("▸"), "t777");
    assert_lacks(screen_text(), " t1 ");
}

#define CALL(name, tid, ts, dur)                                                                   \
    "{\"ph\":\"X\",\"name\":\"" name "\",\"pid\":1,\"tid\":" #tid ",\"ts\":" #ts                   \
    "e3,\"dur\":" #dur "e3}\n"

static void open_calls(void) {
    static const char *const calls[] = {CALL("serve", 1, 0, 100), CALL("parse", 1, 10, 10),
                                        CALL("parse", 1, 30, 25), CALL("render", 1, 60, 20),
                                        CALL("parse", 1, 85, 5),  CALL("flush", 2, 35, 15)};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        buffer_add(&text, span_of(calls[i]));
    screen_open(80, 16, "%s --view chart --select parse",
                scratch_file("calls.json", buffer_span(&text)));
    buffer_release(&text);
}

TEST(the_chart_opens_on_the_longest_call_and_visits_the_others) {
    static const char *const steps[][2] = {
        {".", "85.0ms to 90.0ms"}, {",,", "10.0ms to 20.0ms"},         {"!", "30.0ms to 55.0ms"},
        {"t", "35.0ms to 50.0ms"}, {"T", "30.0ms to 55.0ms"},          {"l", "60.0ms to 80.0ms"},
        {"k", "0s to 100ms"},      {"/flu<Enter>", "35.0ms to 50.0ms"}};
    open_calls();
    assert_screen("chart");
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        assert_contains(screen_keys(steps[i][0]), steps[i][1]);
    screen_keys("<Esc>2");
    assert_string_equal(screen_selected(), "flush");
}

TEST(keys_zoom_and_pan) {
    open_calls();
    assert_lacks(screen_keys("<Enter>"), "render");
    assert_contains(screen_keys(">>>>"), "render");
    screen_use_ascii();
    screen_keys("-");
    assert_screen("chart-zoomed-ascii");
    assert_contains(screen_keys("----"), "This is all of it.");
}

TEST(the_mouse_selects_zooms_and_pans) {
    open_calls();
    screen_point(EVENT_PRESS, "render");
    assert_contains(screen_point(EVENT_RELEASE, "render"), "60.0ms to 80.0ms");
    screen_point(EVENT_WHEEL_UP, "render");
    screen_point(EVENT_WHEEL_UP, "render");
    assert_lacks(screen_point(EVENT_WHEEL_UP, "render"), "flush");
    screen_event((struct event){EVENT_PRESS, 0, 5, 6});
    screen_event((struct event){EVENT_DRAG, 0, 75, 6});
    assert_contains(screen_event((struct event){EVENT_RELEASE, 0, 75, 6}), "flush");
}

TEST(a_calls_time_can_be_kept_for_every_view) {
    open_calls();
    assert_lacks(screen_keys("<Space>2"), "render");
    assert_contains(screen_row("flush"), "15ms");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_keys_find_the_lock_holder_in_perfs_recording),
        cmocka_unit_test(two_keys_find_it_in_a_flight_recording_where_it_is_one_of_the_workers),
        cmocka_unit_test(lanes_scroll_through_a_thousand_threads),
        cmocka_unit_test(the_chart_opens_on_the_longest_call_and_visits_the_others),
        cmocka_unit_test(keys_zoom_and_pan),
        cmocka_unit_test(the_mouse_selects_zooms_and_pans),
        cmocka_unit_test(a_calls_time_can_be_kept_for_every_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
