/* Views compute on the pool, and never on the key thread. These tests hold the pool's one place, so
 * that whatever shows meanwhile was done by the key thread. */
#include "base/pool.h"
#include "tests/support/screen.h"
#include "tests/support/timed_profiles.h"

#define SHOP "shop.cpu.pprof --source ../producers/shop --expect check/example.json --view flame"

static const char *rush_with_the_pool_held(const char *keys) {
    pool_end_wait();
    const char *text = screen_rush_keys(keys);
    pool_begin_wait();
    return text;
}

static void open_held(const char *inputs) {
    screen_open(100, 30, "%s --threads 1", inputs);
}

TEST(no_view_computes_on_the_key_thread) {
    static const char *const cases[][2] = {{"2", "▾self"},  {"3", "▾total"}, {"4", "callees below"},
                                           {"5", "values"}, {"7", "line"},   {"8", "Recorded"},
                                           {"9", "passed"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        open_held(SHOP);
        const char *meanwhile = rush_with_the_pool_held(cases[i][0]);
        assert_contains(meanwhile, "working…");
        assert_true(app_is_blank(screen_app()));
        assert_contains(screen_text(), cases[i][1]);
        assert_lacks(screen_text(), "working…");
    }
    open_held(timed_leak(1));
    assert_lacks(rush_with_the_pool_held("6"), "▾growth");
    assert_contains(screen_text(), "▾growth");
}

TEST(a_search_is_typed_at_once_and_counted_later) {
    open_held(SHOP);
    const char *meanwhile = rush_with_the_pool_held("/regexp");
    assert_contains(meanwhile, " / regexp\n");
    assert_lacks(meanwhile, "names,");
    assert_contains(screen_text(), "names,");
}

TEST(a_walk_keeps_the_last_function_on_screen) {
    open_held(SHOP " --view callers --select main.score");
    const char *before = screen_row("●");
    assert_contains(before, "main.score");
    assert_contains(rush_with_the_pool_held("h"), "● main.score");
    assert_lacks(screen_text(), "● main.score");
}

TEST(keys_typed_ahead_do_what_they_would_have_done) {
    static const char *const typed[] = {"2jj<Enter>k<Enter>l<Esc>",
                                        "2ooj4hh7<Enter><Esc>",
                                        "/score<Enter>n4",
                                        "2j/e<Enter>nn7",
                                        "5jj8G3jl",
                                        "9j<Enter>j<Esc>",
                                        "2jjf",
                                        "2je"};
    for (size_t i = 0; i < COUNT_OF(typed); i++) {
        open_held(SHOP);
        const char *expected = screen_keys(typed[i]);
        const size_t words = screen_app()->session.wishes.program.count;
        open_held(SHOP);
        rush_with_the_pool_held(typed[i]);
        assert_string_equal(screen_text(), expected);
        assert_int_equal(screen_app()->session.wishes.program.count, words);
    }
}

TEST(a_view_that_is_not_ready_can_be_left) {
    open_held(SHOP);
    assert_contains(rush_with_the_pool_held("7?"), "go back a step");
    assert_false(screen_app()->session.wishes.quit);
    rush_with_the_pool_held("4q");
    assert_true(screen_app()->session.wishes.quit);

    open_held(SHOP);
    rush_with_the_pool_held("4jjf<Ctrl-c>");
    assert_true(screen_app()->session.wishes.quit);
    screen_text();
    assert_int_equal(session_question(&screen_app()->session)->query.filters.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_view_computes_on_the_key_thread),
        cmocka_unit_test(a_search_is_typed_at_once_and_counted_later),
        cmocka_unit_test(a_walk_keeps_the_last_function_on_screen),
        cmocka_unit_test(keys_typed_ahead_do_what_they_would_have_done),
        cmocka_unit_test(a_view_that_is_not_ready_can_be_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
