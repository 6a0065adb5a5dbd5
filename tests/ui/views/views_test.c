/* Each view of one profile. The shop's numbers are those of `go tool pprof`; the others follow from
 * the six lines of viewer/before.folded. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"
#include "tests/support/timed_profiles.h"
#include "ui/commands/commands.h"

#include <unistd.h>

#define SMALL "viewer/before.folded"
#define SHOP "shop.cpu.pprof"

TEST(it_opens_on_the_flame_graph) {
    screen_open(100, 24, SHOP);
    assert_screen("flame");
    screen_open(60, 12, SMALL " --upward");
    assert_screen("flame-upward");
}

TEST(keys_walk_the_flame_graph) {
    static const char *const steps[][2] = {
        {"j", "main"},  {"<Down>", "render"}, {"l", "parse"},   {"j", "lex"},  {"l", "build"},
        {"l", "build"}, {"k", "parse"},       {"g", "all"},     {"G", "draw"}, {"g*", "draw"},
        {"gJ", "main"}, {"<PgDn>", "draw"},   {"vj", "render"}, {"k", "draw"}, {"<PgDn>", "all"}};
    screen_open(80, 14, SMALL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        screen_keys(steps[i][0]);
        assert_string_equal(screen_selected(), steps[i][1]);
    }
}

TEST(zooming_goes_back_a_step_at_a_time_and_never_quits) {
    screen_open(60, 12, SMALL);
    screen_keys("jjl<Enter>");
    assert_screen("flame-zoomed");
    assert_lacks(screen_keys("j<Enter>"), "build");
    assert_contains(screen_keys("<Esc>"), "build");
    assert_lacks(screen_text(), "render");
    assert_contains(screen_keys("<Backspace><Esc><Esc>"), "render");
    assert_false(screen_app()->session.wishes.quit);
}

TEST(the_mouse_selects_zooms_and_changes_view) {
    screen_open(80, 14, SMALL);
    assert_contains(screen_point(EVENT_PRESS, "parse"), "render");
    assert_string_equal(screen_selected(), "parse");
    assert_lacks(screen_point(EVENT_PRESS, "parse"), "render");
    assert_contains(screen_point(EVENT_RIGHT_PRESS, "parse"), "render");
    screen_point(EVENT_PRESS, "Top");
    screen_point(EVENT_PRESS, "draw");
    screen_point(EVENT_WHEEL_DOWN, "draw");
    assert_string_equal(screen_selected(), "idle");
    assert_contains(screen_point(EVENT_PRESS, "total"), "▾total");
    screen_point(EVENT_PRESS, "render");
    assert_contains(screen_point(EVENT_PRESS, "render"), "1 caller above, 2 callees below");
}

TEST(a_search_gives_its_share_and_visits_matches_by_size) {
    screen_open(80, 14, SMALL);
    screen_keys("/lex<Enter>");
    assert_string_equal(screen_row("/ lex"), "/ lex 1 name, 400, 40.0% of all");
    assert_contains(screen_text(), "total 300");
    assert_contains(screen_keys("n"), "total 100");
    assert_contains(screen_keys("n"), "total 300");
    assert_contains(screen_keys("N"), "total 100");
    assert_contains(screen_keys("/parse|lex<Enter>"), "2 names, 550, 55.0% of all");
    assert_contains(screen_keys("/LEX<Enter>"), "no function matches");
    assert_contains(screen_keys("<Esc>n"), "There is no search");
    assert_contains(screen_keys("gjj#"), "1 name, 500, 50.0% of all");
}

TEST(narrow_callees_share_a_cell_that_can_be_entered) {
    shell_ok("{ echo 'main;big 900'; seq -f 'main;tiny%%g 1' 100; } >$SCRATCH/many");
    screen_open(60, 12, "$SCRATCH/many");
    assert_contains(screen_keys("jjl"), "total 100 10.0% of all");
    assert_screen("flame-rest");
    assert_lacks(screen_keys("<Enter>"), "big");
    assert_contains(screen_keys("<Esc>"), "big");
    assert_contains(screen_keys("/tiny77<Enter>"), "total 1 ");
    assert_string_equal(screen_selected(), "tiny77");
}

TEST(top_sorts_by_self_total_and_name) {
    screen_open(100, 16, SHOP " --view top");
    assert_screen("top");
    screen_keys("o");
    assert_string_equal(screen_selected(), "main.main");
    assert_contains(screen_text(), "total 7.55s 95.3% of all");
    screen_open(80, 14, SMALL);
    screen_keys("2oo");
    assert_string_equal(screen_selected(), "build");
}

TEST(the_tree_expands_collapses_and_inverts) {
    screen_open(80, 16, SMALL " --view tree");
    assert_screen("tree");
    assert_lacks(screen_keys("jjh"), "draw");
    assert_contains(screen_keys("l"), "draw");
    assert_lacks(screen_keys("g<Space>"), "main");
    assert_contains(screen_keys("*"), "total 400");
    screen_keys("i");
    assert_screen("tree-inverted");
}

TEST(callers_can_be_walked) {
    screen_open(80, 12, SMALL " --view callers --select lex");
    assert_screen("callers");
    assert_contains(screen_keys("k"), "75.0% of lex");
    assert_contains(screen_keys("<Enter>"), "● parse");
    assert_contains(screen_keys("h"), "● main");
    assert_contains(screen_keys("<Esc><Esc>"), "● lex");
}

TEST(labels_filter_and_group) {
    screen_open(80, 20, SHOP " --view labels");
    assert_screen("labels");
    assert_contains(screen_keys("/acme<Enter><Enter>"), "2.20s, 27.8% of all");
    assert_contains(screen_keys("ux"), "5.72s, 72.2% of all");
    assert_contains(screen_keys("uG<Enter>"), "2.11s, 26.6% of all");
    assert_contains(screen_keys("ub"), "tenant=globex 2.23s");
    screen_keys("2g");
    assert_screen("top-grouped");
    assert_contains(screen_keys("<Enter>"), "2.23s, 28.2% of all");
    screen_open(80, 20, SMALL);
    assert_contains(screen_keys("5"), "No sample here has labels");
    assert_contains(screen_keys("b"), "no labels to group by");
}

TEST(many_values_are_gathered_or_listed_on_request) {
    screen_open(80, 20, "shop.heap.pprof --type alloc_space --view labels");
    assert_contains(screen_keys("/64B<Enter><Enter>"), "269MB, 12.1% of all");
    screen_open(80, 70, "%s --view labels", timed_leak(1));
    assert_contains(screen_text(), "41 more");
    assert_lacks(screen_keys("G<Enter>"), " more");
    assert_contains(screen_text(), " t48\n");
}

TEST(info_and_the_health_line) {
    screen_open(80, 20, SHOP " --view info");
    assert_screen("info");
    screen_open(100, 20, "shop/deep.cpu.pprof");
    assert_contains(screen_row(" ! "), "cut at 64 frames");
}

static void find_in_help(void *shown, const struct command *command) {
    assert_contains(shown, keep(string_format(":%s ", command->name)));
    assert_contains(shown, command->help);
}

TEST(help_lists_every_command) {
    screen_open(140, 160, SMALL);
    commands_visit(find_in_help, keep(string_copy(screen_keys("3?"))));
    assert_contains(screen_keys("?"), "▾ main");
}

TEST(the_selection_follows_from_view_to_view) {
    screen_open(80, 16, SMALL);
    screen_keys("jjljl");
    for (int i = 0; i < 8; i++) {
        screen_keys("<Tab>");
        assert_string_equal(screen_selected(), "build");
    }
    screen_keys("2/idle<Enter><Shift-Tab>");
    assert_contains(screen_text(), "total 50 ");
    assert_string_equal(screen_selected(), "idle");
}

TEST(source_shows_lines_and_leads_to_callees) {
    /* A copy, since the screen tells a file's age. */
    shell_ok("mkdir \"$SCRATCH/aged\" && cp -r " SHOP " ../producers/shop \"$SCRATCH/aged\" && "
             "touch -d 2100-01-01 \"$SCRATCH\"/aged/shop/*");
    const char *fixtures = keep(getcwd(NULL, 0));
    assert_int_equal(chdir(scratch_path("aged")), 0);
    screen_open(100, 24, SHOP " --source shop --view source --select main.matchTitles");
    assert_int_equal(chdir(fixtures), 0);
    assert_screen("source");
    screen_keys("<Enter>");
    assert_string_equal(screen_selected(), "regexp.(*Regexp).MatchString");
    screen_keys("<Esc>");
    assert_string_equal(screen_selected(), "main.matchTitles");
    screen_open(100, 40, SHOP " --view source --select main.matchTitles");
    assert_contains(screen_keys("e"), "There is no file to edit");
    assert_contains(screen_text(), "The file was not found");
}

TEST(the_editor_gets_the_path_as_one_argument) {
    shell_ok("cp -r ../producers/shop \"$SCRATCH/a b;c\"");
    setenv("VISUAL", "vi -R", 1);
    screen_open(100, 24, SHOP " --source \"$SCRATCH/a b;c\" --select main.matchTitles");
    screen_keys("e");
    const string_vector *words = &screen_app()->session.wishes.program;
    assert_int_equal(words->count, 5);
    assert_string_equal(words->items[1], "-R");
    assert_string_equal(words->items[2],
                        shell_ok("printf +%%s $(grep -n MatchString ../producers/shop/catalog.go | "
                                 "cut -d: -f1)"));
    assert_string_equal(words->items[3], scratch_path("a b;c/catalog.go"));
}

TEST(expectations_are_listed_with_their_stacks) {
    scratch_file("expected.json",
                 SPAN("{\"stacks\": [{\"profile-type\": \"weight\", \"stack-content\": ["
                      "{\"regular_expression\": \";lex$\", \"percent\": 40},"
                      "{\"regular_expression\": \";draw$\", \"percent\": 10}]}]}"));
    screen_open(80, 12, SMALL " --expect $SCRATCH/expected.json");
    assert_screen("checks");
    screen_keys("<Enter>");
    assert_contains(screen_row("main;parse;lex"), "300");
    assert_contains(screen_row("main;render;lex"), "100");
    screen_keys("<Enter>");
    assert_string_equal(screen_selected(), "lex");
    assert_contains(screen_refusal(SMALL " --view checks"), "needs --expect");
}

static void open_odd_names(const char *view) {
    scratch_file("odd",
                 SPAN("main;解析する関数;ce\u0301sure 40\nmain;\033[2J\033]0;x\a\xc2\x9b 30\n"
                      "main;bad\xff\u202eflip 30\n"));
    screen_open(61, 12, "$SCRATCH/odd --view %s", view);
}

TEST(names_are_measured_in_columns_and_stay_text) {
    open_odd_names("flame");
    assert_screen("odd-names");
    for (int width = 20; width < 50; width++) {
        screen_resize(width, 12);
        for (struct span rest = span_of(screen_keys("<Tab>j#")); rest.length;)
            assert_in_range(columns_of(span_take_until(&rest, '\n')), 0, width);
        assert_null(strpbrk(screen_text(), "\033\a\x9b\xff"));
        assert_lacks(screen_text(), "\x80\xae"); /* the end of U+202E */
    }
}

TEST(without_utf8_all_is_ascii) {
    open_odd_names("tree");
    screen_use_ascii();
    assert_screen("ascii");
    screen_open(100, 24, "diff/before.pprof diff/after.pprof");
    screen_use_ascii();
    for (int i = 0; i < 8; i++) {
        const char *text = screen_keys("<Tab>");
        for (const char *at = text; *at; at++)
            assert_true(*at == '\n' || (*at >= ' ' && (*at != '?' || at[1] == ' ')));
    }
}

TEST(an_empty_profile_says_so) {
    screen_open(60, 12, "%s", proto_file("1{1:1 2:2} 6'' 6'cpu' 6'nanoseconds'"));
    for (const char *key = "123457"; *key; key++)
        assert_contains(screen_keys((char[]){*key, 0}), "is empty");
    screen_open(80, 12, "%s",
                proto_file("1{1:1 2:2} 1{1:3 2:2} 2{2[5 0]} 6'' 6'made' 6'count' 6'held'"));
    assert_contains(screen_text(), "made");
    assert_contains(screen_keys("s"), "all 5");
}

TEST(a_stack_of_100000_frames_works_in_every_view) {
    shell_ok("{ seq -f f%%g 100000 | paste -sd';' | tr '\\n' ' '; echo 7; } >$SCRATCH/deep");
    screen_open(80, 24, "$SCRATCH/deep");
    assert_contains(screen_keys("G"), "f99999");
    assert_contains(screen_keys("3"), "f99999");
    assert_contains(screen_keys("4"), "f99999 ‹ f99998");
    assert_contains(screen_keys("1<Enter>y"), "Copied");
    assert_contains(screen_keys("ig"), "f99999");
    assert_contains(screen_keys("R2"), "f100000");
}

TEST(recursion_folds_with_its_depth) {
    screen_open(60, 14, "%s", text_file("a;b;c;b;c;b;c;d 5\n"));
    assert_contains(screen_keys("R3"), "×3");
    assert_contains(screen_row("  d"), "5 100%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_on_the_flame_graph),
        cmocka_unit_test(keys_walk_the_flame_graph),
        cmocka_unit_test(zooming_goes_back_a_step_at_a_time_and_never_quits),
        cmocka_unit_test(the_mouse_selects_zooms_and_changes_view),
        cmocka_unit_test(a_search_gives_its_share_and_visits_matches_by_size),
        cmocka_unit_test(narrow_callees_share_a_cell_that_can_be_entered),
        cmocka_unit_test(top_sorts_by_self_total_and_name),
        cmocka_unit_test(the_tree_expands_collapses_and_inverts),
        cmocka_unit_test(callers_can_be_walked),
        cmocka_unit_test(labels_filter_and_group),
        cmocka_unit_test(many_values_are_gathered_or_listed_on_request),
        cmocka_unit_test(info_and_the_health_line),
        cmocka_unit_test(help_lists_every_command),
        cmocka_unit_test(the_selection_follows_from_view_to_view),
        cmocka_unit_test(source_shows_lines_and_leads_to_callees),
        cmocka_unit_test(the_editor_gets_the_path_as_one_argument),
        cmocka_unit_test(expectations_are_listed_with_their_stacks),
        cmocka_unit_test(names_are_measured_in_columns_and_stay_text),
        cmocka_unit_test(without_utf8_all_is_ascii),
        cmocka_unit_test(an_empty_profile_says_so),
        cmocka_unit_test(a_stack_of_100000_frames_works_in_every_view),
        cmocka_unit_test(recursion_folds_with_its_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
