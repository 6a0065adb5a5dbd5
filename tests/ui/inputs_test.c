/* Several inputs in one viewer, and pprof's words at the prompt. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

TEST(each_input_keeps_its_own_questions) {
    screen_open(100, 24, "shop.cpu.pprof --focus regexp --view top");
    assert_contains(screen_keys("}"), "this is the only input");
    const char *heap = screen_keys(":open shop.heap.pprof<Enter>");
    assert_contains(heap, "▸shop.heap.pprof");
    assert_lacks(heap, "focus regexp");
    assert_contains(screen_keys(":type alloc_objects<Enter>y"),
                    "profview ./shop.heap.pprof --type alloc_objects");
    assert_contains(screen_keys("{"), "focus regexp");
    assert_lacks(screen_keys("u"), "focus regexp");
    assert_contains(screen_keys("}y"), "--type alloc_objects");
}

TEST(a_comparison_starts_from_what_is_shown) {
    screen_open(80, 24, "viewer/before.folded --unit samples");
    const char *screen = screen_keys(":compare viewer/aft<Tab><Enter>");
    assert_contains(screen, "before.folded → after.folded");
    assert_screen("inputs-compared");
    assert_contains(screen_keys("y"), "--base=viewer/before.folded --new=viewer/after.folded");
    assert_lacks(screen_keys("{"), "before.folded → after.folded");
}

TEST(what_cannot_be_shown_leaves_the_screen_as_it_was) {
    screen_open(100, 24, "shop.cpu.pprof");
    assert_contains(screen_keys(":open nothing.pprof<Enter>"), "nothing.pprof: cannot open");
    assert_lacks(screen_keys("j"), "nothing.pprof");
    assert_contains(screen_keys(":compare shop.heap.pprof<Enter>"), "alloc_space");
    const char *screen = screen_keys("j");
    assert_contains(screen, "cpu 7.92s");
    assert_lacks(screen, "shop.heap");
}

TEST(a_file_is_read_again_and_compared) {
    const char *path = scratch_file("again.folded", SPAN("main;a 10\nmain;b 10\n"));
    screen_open(100, 24, "%s", path);
    scratch_file("again.folded", SPAN("main;a 10\nmain;b 30\n"));
    assert_contains(screen_keys("E"), "Slower by 100%, because of b");
    assert_contains(screen_keys("E"), "No change");
    assert_contains(screen_keys("}"), "weight 40");
}

TEST(freezing_does_not_hold_back_a_fetch_that_has_nothing_to_show) {
    const char *path = scratch_file("frozen.folded", SPAN("main;a 10\n"));
    screen_open(100, 24, "%s", path);
    screen_keys("E");
    shell_ok("rm %s && mkfifo %s", path, path);
    screen_rush_keys("Ep");
    shell_ok("echo 'main;a 30' >%s", path);
    assert_contains(screen_keys("j"), "Slower by 200%, because of a");
}

TEST(keys_do_not_change_an_input_that_is_hidden) {
    const char *path = scratch_path("slow.folded");
    shell_ok("mkfifo %s", path);
    screen_open(100, 24, "shop.cpu.pprof");
    screen_rush_keys(keep(string_format(":open %s<Enter>", path)));
    screen_rush_keys(":focus regexp<Enter>");
    screen_wait_for("this input is still loading");
    shell_ok("echo 'main;a 30' >%s", path);
    screen_wait_for("weight 30");
    assert_lacks(screen_keys("{"), "focus regexp");
}

TEST(the_words_of_pprof_work_at_the_prompt) {
    screen_open(100, 24, "shop.cpu.pprof");
    assert_contains(screen_keys(":top10 -cum<Enter>"), "▾total");
    assert_contains(screen_keys(":top json -regexp<Enter>"), "focus json   ignore regexp");
    assert_contains(screen_keys("r:peek rule..t.rm<Enter>"), "● main.(*rule).term");
    assert_contains(screen_keys(":list main.score<Enter>y"), "--view source --select main.score");
    assert_contains(screen_keys(":sample_index=samples<Enter>:focus=json<Enter>y"),
                    "--focus json --type samples");
    assert_lacks(screen_keys(":focus=<Enter>y"), "--focus");
    assert_contains(screen_keys(":list nothing<Enter>"), "no function matches");
}

TEST(estimates_are_marked) {
    screen_open(100, 24, "calls/cycles.callgrind");
    assert_contains(screen_text(), "! stacks are estimated");
    screen_keys("2");
    assert_contains(screen_row("parse_term"), "(estimate)");
    assert_screen("estimated-top");
    assert_contains(screen_keys(":focus compound<Enter>"), "figures under a filter are estimates");
    screen_keys("u:peek checksum<Enter>W");
    assert_contains(screen_row("from compound"), "10 calls");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_input_keeps_its_own_questions),
        cmocka_unit_test(a_comparison_starts_from_what_is_shown),
        cmocka_unit_test(what_cannot_be_shown_leaves_the_screen_as_it_was),
        cmocka_unit_test(a_file_is_read_again_and_compared),
        cmocka_unit_test(freezing_does_not_hold_back_a_fetch_that_has_nothing_to_show),
        cmocka_unit_test(keys_do_not_change_an_input_that_is_hidden),
        cmocka_unit_test(the_words_of_pprof_work_at_the_prompt),
        cmocka_unit_test(estimates_are_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
