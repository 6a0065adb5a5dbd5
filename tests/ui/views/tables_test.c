/* Top's bars and further columns, the colours of Source, and Help. The numbers are arithmetic on
 * the constructed profiles. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

#define SMALL "viewer/before.folded"
#define REAL "diff/before.pprof diff/after.pprof"

/* Three sample types and their units, and the values of three stacks:
 * main;a with k=x, main;a;b;a with k=y, and main;b with k=x. */
static const char *typed_file(const char *const types[6], const char *first, const char *second,
                              const char *third) {
    return proto_file("1{1:1 2:2} 1{1:3 2:4} 1{1:5 2:6} 14:1 "
                      "2{1[2 1] 2[%s] 3{1:10 2:11}} 2{1[2 3 2 1] 2[%s] 3{1:10 2:12}} "
                      "2{1[3 1] 2[%s] 3{1:10 2:11}} "
                      "4{1:1 4{1:1}} 4{1:2 4{1:2}} 4{1:3 4{1:3}} 5{1:1 2:7} 5{1:2 2:8} 5{1:3 2:9} "
                      "6'' 6'%s' 6'%s' 6'%s' 6'%s' 6'%s' 6'%s' 6'main' 6'aa' 6'bb' 6'k' 6'x' 6'y'",
                      first, second, third, types[0], types[1], types[2], types[3], types[4],
                      types[5]);
}

static const char *events_file(const char *first, const char *second, const char *third) {
    return typed_file((const char *[]){first, "count", second, "count", third, "count"},
                      "400 100 10", "100 300 0", "200 600 30");
}

TEST(further_types_follow_filters_groups_and_the_order) {
    screen_open(140, 20, "%s --view top", events_file("cycles", "instructions", "cache-misses"));
    assert_screen("top-types");
    assert_contains(screen_row("▆ aa"), "500 71.4% 500 71.4% 400 0.80 10 25.00");
    screen_keys("o");
    assert_contains(screen_row("▂ main"), "700 100% 1,000 1.43 40 40.00");
    assert_contains(screen_row("42.9%"), "300 42.9% 900 3.00 30 33.33");
    screen_keys("oo:hide ^aa<Enter>");
    assert_contains(screen_row("42.9%"), "300 42.9% 900 3.00 30 33.33");
    screen_keys("u:where k=x<Enter>");
    assert_contains(screen_row("57.1%"), "400 57.1% 100 0.25 10 100.00");
    screen_keys("u:group-by k<Enter>");
    assert_contains(screen_row("57.1%"), "400 57.1% 100 0.25 10 100.00");
    assert_contains(screen_row("100  14.3%      100"), "100 14.3% 300 3.00 · ·");
    screen_resize(80, 24);
    assert_lacks(screen_text(), "per cycle");
}

TEST(a_click_on_a_heading_sorts_by_it) {
    screen_open(140, 20, "%s --view top", events_file("cycles", "instructions", "cache-misses"));
    assert_contains(screen_point(EVENT_PRESS, "function"), "▾function");
    assert_contains(screen_point(EVENT_PRESS, "total"), "▾total");
    screen_point(EVENT_PRESS, "total     per cycle");
    assert_string_equal(screen_app()->session.answer->analysis->type.name, "instructions");
}

TEST(ratios_are_only_of_types_that_belong_together) {
    screen_open(140, 20, "%s --view top", events_file("branches:u", "x", "branch-misses:upp"));
    assert_contains(screen_row("▆ aa"), "71.4% 10 2.0% 400");
    screen_open(140, 20, "%s --view top",
                events_file("cpu_core/cycles/", "cpu_core/instructions/", "x"));
    assert_contains(screen_text(), "per cycle");
    screen_open(140, 20, "%s --view top", events_file("cycles:k", "instructions:u", "samples"));
    assert_lacks(screen_text(), "per cycle");
    assert_lacks(screen_row("▾self"), "samples");
    screen_open(140, 20, "%s --view top",
                typed_file((const char *[]){"alloc_space", "bytes", "alloc_objects", "count",
                                            "same", "count"},
                           "600 3 6", "200 1 2", "100 10 1"));
    assert_contains(screen_row("▆ aa"), "4 200B");
    assert_lacks(screen_row("alloc_objects  "), "same");
    screen_open(200, 20, "shop.cpu.pprof --view top");
    assert_contains(screen_row("▾self"), "total %all ▆ self ▂ total function");
}

TEST(a_series_keeps_levels_and_counters_apart) {
    screen_open(200, 20, "series/heap/a?.pprof --series --view top");
    assert_contains(screen_row("── inuse_space"), "inuse_objects");
    assert_lacks(screen_row("── inuse_space"), "alloc_");
}

TEST(millions_fit_their_column) {
    screen_open(80, 20, "%s --view top", text_file("a 12345678901\nb 999999\nc 999999999\n"));
    assert_contains(screen_row("▆ a"), "12.3G 92.5% 12.3G");
    assert_contains(screen_text(), "  999,999");
    assert_contains(screen_text(), "1.00G");
}

static struct style role_style(enum role role) {
    return session_style(&screen_app()->session, role);
}

TEST(source_has_syntax_colour_and_its_hot_line_stands_out) {
    screen_open(
        80, 24,
        "shop.cpu.pprof --source ../producers/shop --view source --select main.matchTitles");
    assert_int_equal(screen_style("if wanted").foreground, role_style(ROLE_SELECTED).foreground);
    screen_keys("g");
    assert_int_equal(screen_style("if wanted").foreground,
                     role_style(ROLE_SYNTAX_KEYWORD).foreground);
    assert_int_equal(screen_style("if wanted").background, role_style(ROLE_HOT_LINE).background);
    assert_int_equal(screen_style("return found").background, role_style(ROLE_TEXT).background);
}

TEST(a_comparison_names_side_and_cost_and_colours_only_change) {
    screen_open(80, 24, REAL " --view top");
    assert_contains(screen_row("▾change"), "total: before after ▾change ratio function");
    screen_keys("gj");
    assert_int_equal(screen_style("+5.18s").foreground, role_style(ROLE_GREW).foreground);
    screen_keys("Gk");
    assert_int_equal(screen_style("1.00x").foreground, role_style(ROLE_FAINT).foreground);
    screen_keys("oo");
    assert_contains(screen_row("▾ratio"), "self: before after change ▾ratio");
    screen_keys("3");
    assert_contains(screen_row("total:"), "total: before after change ratio calls");
}

TEST(help_starts_with_the_keys_in_force) {
    screen_open(80, 24, SMALL);
    screen_keys("?");
    assert_screen("help");
    config_bind(screen_app()->session.config, 'f', SPAN(""));
    config_bind(screen_app()->session.config, KEY_CODE_F1 + 4, SPAN("focus"));
    config_bind(screen_app()->session.config, KEY_CODE_F1 + 5, SPAN("hide libc"));
    assert_contains(screen_keys("gg"), "F5 x  keep, drop stacks");
    assert_contains(screen_text(), "F6    hide libc");
}

TEST(a_search_in_help_is_its_own) {
    screen_open(80, 24, SMALL);
    assert_contains(screen_keys("/parse<Enter>?"), "keep, drop stacks");
    assert_contains(screen_keys("/editor"), ":edit");
    assert_lacks(screen_keys("<Enter>"), ":focus");
    assert_contains(screen_keys("/zzz<Enter>"), "No command matches");
    assert_contains(screen_keys("<Esc>"), "keep, drop stacks");
    assert_lacks(screen_keys("<Esc>"), "keep, drop stacks");
    assert_string_equal(screen_app()->session.search_pattern, "parse");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(further_types_follow_filters_groups_and_the_order),
        cmocka_unit_test(a_click_on_a_heading_sorts_by_it),
        cmocka_unit_test(ratios_are_only_of_types_that_belong_together),
        cmocka_unit_test(a_series_keeps_levels_and_counters_apart),
        cmocka_unit_test(millions_fit_their_column),
        cmocka_unit_test(source_has_syntax_colour_and_its_hot_line_stands_out),
        cmocka_unit_test(a_comparison_names_side_and_cost_and_colours_only_change),
        cmocka_unit_test(help_starts_with_the_keys_in_force),
        cmocka_unit_test(a_search_in_help_is_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
