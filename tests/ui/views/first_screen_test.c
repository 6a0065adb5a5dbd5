/* The flame graph with its panes, and the sandwich. Go's figures are those of `go tool pprof`,
 * Java's of `jfr print`, and the others' are sums of the recordings' own samples. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

#define SMALL "viewer/before.folded"
#define SHOP "shop.cpu.pprof --source ../producers/shop"
#define CHAIN                                                                                      \
    "main.main;main.run;main.work;sort.Slice;sort.pdqsort;runtime.mallocgc 90\nmain.idle 10\n"

static const struct {
    const char *name, *arguments, *function, *cost, *place, *code;
} languages[] = {
    {"go", SHOP, "›main.matchTitles", " 1.44s ", "1.42s▸57", "wanted.MatchString(p.Title)"},
    {"python", "namesakes/names.pyspy.txt --source ../producers/namesakes/py",
     "›process (orders.py)", " 41 ", "17▸23", "total += i % 7"},
    {"node", "namesakes/names.cpuprofile --source ../producers/namesakes/js", "›render (cart.js)",
     " 302ms ", "▸24", "hot = (hot * 37"},
    {"java", "jfr/shop.jfr.gz --source ../producers/jfr", "›shop.Shop.price", " 180ms ", "190ms▸18",
     "for ("},
    {"cpp", "namesakes/names.perf.txt.gz --source ../producers/namesakes/c", "›books::price(int)",
     " 261ms ", "261ms▸", "price(int"},
};

TEST(it_names_the_costliest_function_and_its_hottest_line) {
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        screen_open(120, 36, "%s", languages[i].arguments);
        assert_contains(screen_row(languages[i].function), languages[i].cost);
        assert_contains(screen_row(languages[i].place), languages[i].code);
        assert_screen(keep(string_format("first-%s", languages[i].name)));
    }
}

TEST(panes_give_way_and_can_be_hidden) {
    screen_open(200, 50, SHOP);
    assert_screen("first-wide");
    screen_resize(80, 24);
    assert_screen("first-narrow");
    screen_resize(60, 24);
    assert_contains(screen_text(), "Hot spots");
    assert_lacks(screen_text(), "catalog.go");
    screen_resize(80, 16);
    assert_lacks(screen_text(), "Hot spots");
    assert_contains(screen_keys("W"), "no room for panes");
    screen_resize(80, 24);
    assert_lacks(screen_keys("V"), "Hot spots");
    assert_contains(screen_keys("y"), "--no-panes");
    assert_contains(screen_keys("V"), "Hot spots");
}

TEST(one_selection_drives_the_graph_the_list_and_the_source) {
    screen_open(120, 36, SHOP);
    assert_contains(screen_keys("ccc"), "790ms▸40");
    assert_string_equal(screen_selected(), "main.compress");
    assert_contains(screen_text(), "\n▸main.compress");
    assert_contains(screen_keys("Wk"), "reindex catalog.go:");
    assert_contains(screen_point(EVENT_PRESS, "1.44s ▆"), "▸57");
    assert_string_equal(screen_selected(), "main.matchTitles");
    /* The hottest line leads to its callee, and the list still points at whose cost that is. */
    assert_contains(screen_keys("l<Enter>"), "\n›main.matchTitles");
    assert_string_equal(screen_selected(), "regexp.(*Regexp).MatchString");
    screen_keys("<Esc>k");
    assert_string_equal(screen_selected(), "main.matchTitles");
    setenv("VISUAL", "vi", 1);
    screen_keys("WWje");
    assert_string_equal(screen_app()->session.wishes.program.items[1], "+58");
}

TEST(a_hot_spot_opens_at_what_it_is_charged_for) {
    screen_open(120, 30, "%s",
                frames_file("main.main|m.go|3;main.walk|m.go|11;main.leaf|m.go|20 50\n"
                            "main.main|m.go|3;main.walk|m.go|11;main.other|m.go|30 40\n"
                            "main.main|m.go|3;main.walk|m.go|12;sort.Slice|s.go|5 60\n"));
    assert_contains(screen_row("▸12"), "60▸12 → sort.Slice");
    assert_contains(screen_text(), "m.go was not found");
}

TEST(without_own_code_or_source_the_panes_still_answer) {
    screen_open(
        120, 24, "%s",
        text_file("runtime.main;sort.Slice;runtime.memmove 70\nruntime.main;fmt.Println 30\n"));
    assert_contains(screen_text(), "by self cost; :own says what is yours");
    assert_contains(screen_row("›runtime.memmove"), "runtime.memmove 70");
    assert_contains(screen_text(), "called from");
    assert_contains(screen_row("━ sort.Slice"), " 70 ");
}

TEST(the_source_of_another_version_is_not_shown) {
    shell_ok("mkdir $SCRATCH/moved && cp ../producers/shop/*.go $SCRATCH/moved && sed -i 1,9d "
             "$SCRATCH/moved/catalog.go");
    screen_open(120, 36, "shop.cpu.pprof --source $SCRATCH/moved");
    assert_contains(screen_text(), "catalog.go is another version");
    assert_contains(screen_row("▸57"), "1.42s▸57 → regexp.(*Regexp).MatchString");
}

TEST(the_legend_gives_shares_by_origin_package_or_self) {
    screen_open(120, 14, "%s", text_file(CHAIN));
    assert_string_equal(screen_row("■"), "■ your code 10.0% ■ memory 90.0% self cost, of all");
    const struct theme *theme = &screen_app()->session.config->theme;
    assert_int_equal(screen_style("■ memory").foreground,
                     theme->styles[ROLE_BAR_MEMORY].background);
    assert_contains(screen_text(), "hottest main.work 90 90.0%   causes memory 90");
    assert_contains(screen_keys("C"), "▸package");
    assert_string_equal(screen_row("■"), "■ runtime 90.0% ■ main 10.0% self cost, of all");
    screen_keys("C");
    assert_int_equal(screen_style("runtime.mallocgc 90").background,
                     theme->styles[ROLE_BAR_HOT].background);
    assert_int_equal(screen_style("sort.Slice").background,
                     theme->styles[ROLE_BAR_RUNTIME].background);
    assert_contains(screen_keys("y"), "--colour self");
    assert_contains(screen_keys(":colour sky<Enter>"), "takes origin, package or self");
}

TEST(a_straight_chain_takes_one_row_and_opens) {
    screen_open(100, 16, "%s", text_file(CHAIN));
    assert_contains(screen_text(), " main.main › main.run › main.work 90 ");
    assert_contains(screen_text(), "\n sort.Slice › sort.pdqsort 90 ");
    assert_contains(screen_text(), "\n runtime.mallocgc 90 ");
    assert_contains(screen_keys("jj"), "call 2 of 3 in this row");
    assert_contains(screen_keys("<Space>"), "\n▸main.run 90 ");
    assert_contains(screen_keys("R"), "\n▸main.run 90 ");
    assert_contains(screen_keys("<Space>"), "main.main › main.run");
    screen_point(EVENT_PRESS, "sort.pdqsort");
    assert_string_equal(screen_selected(), "sort.pdqsort");
    assert_lacks(screen_keys("z"), " › ");
    /* Cost that stays in a caller ends the chain there. */
    screen_open(100, 16, "%s", text_file("a;b;c 95\na;b 5\n"));
    assert_contains(screen_text(), " a › b 100 ");
}

TEST(a_bar_has_a_readable_name_or_none) {
    screen_open(100, 14, "%s",
                text_file("top;first_function 89\ntop;second_function 7\ntop;third_function 4\n"));
    assert_string_equal(screen_row("first_function 89"), "first_function 89 ▉secon…▉ ▉");
}

TEST(a_bar_ends_to_an_eighth_of_a_column) {
    screen_open(40, 14, "%s", text_file("a;b 41\na 279\n"));
    assert_contains(screen_text(), "\nb 41▉\n");
    screen_open(40, 14, "%s", text_file("a;b 45\na 275\n"));
    assert_contains(screen_text(), "\nb 45 ▌\n");
}

TEST(it_shows_when_there_is_more_below) {
    screen_open(80, 13, SHOP);
    assert_contains(screen_row("■"), "↓ more");
    assert_contains(screen_row("tryBack"), "↓");
    assert_contains(screen_keys("G"), "↑");
    screen_resize(80, 50);
    assert_lacks(screen_text(), " more ");
}

TEST(sample_types_stand_in_the_header_and_can_be_clicked) {
    screen_open(120, 24, "shop.heap.pprof");
    assert_string_equal(screen_row("shop.heap"), "shop.heap.pprof alloc_objects 13.0M alloc_space "
                                                 "2.17GB inuse_objects 82,626 inuse_space 24.4MB");
    assert_contains(screen_point(EVENT_PRESS, "alloc_space"), "all 2.17GB");
    assert_contains(screen_keys("s"), "▸inuse_objects 82,626");
    assert_contains(screen_keys("a"), "granularity   function  ▸file ");
    assert_contains(screen_point(EVENT_PRESS, "package"), "granularity package");
    screen_resize(60, 24);
    assert_contains(screen_row("shop.heap"), "inuse_objects 82,626 +");
    /* A level is not summed over the snapshots. */
    screen_open(200, 24, "series/heap/a[1-4].pprof --series");
    const char *level =
        keep(span_copy(span_head(span_of(strstr(screen_row("inuse_space"), "inuse_space")), 18)));
    assert_contains(screen_keys("s"), level);
}

TEST(a_search_lights_every_match_and_leaves_the_zoom) {
    screen_open(
        100, 16, "%s",
        text_file("a;big;x 600\na;big 1\na;other;hit_wide 300\na;other 97\na;hit_tiny 2\n"));
    const struct theme *theme = &screen_app()->session.config->theme;
    assert_contains(screen_keys("/hit<Enter>g"), "2 names, 302, 30.2% of all");
    assert_int_equal(screen_style("hit_wide").background, theme->styles[ROLE_BAR_MATCH].background);
    assert_int_equal(screen_style("other").background, theme->styles[ROLE_BAR_QUIET].background);
    assert_contains(screen_row("other"), "▓");
    assert_contains(screen_keys("n"), "too narrow to draw; Enter shows it");
    assert_contains(screen_text(), "other 397");
    assert_contains(screen_keys("<Enter>"), "▸hit_tiny 2");
}

TEST(the_star_stops_at_the_hot_spot) {
    static const char *const paths[][2] = {
        {CHAIN, "main.work"},
        {"m;a;p 30\nm;a;q 30\nm;b 40\nm;b;c 1\n", "b"},
        {"main.f;sort.Slice;main.less 70\nmain.f;sort.Slice 30\n", "main.less"},
        {"runtime.main;sort.Slice 60\nruntime.main;sort.Slice;runtime.memmove 40\n", "sort.Slice"}};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        screen_open(100, 16, "%s", text_file(paths[i][0]));
        for (int again = 0; again < 2; again++) {
            screen_keys("*");
            assert_string_equal(screen_selected(), paths[i][1]);
        }
    }
}

TEST(a_key_shows_only_the_users_code) {
    screen_open(100, 16, "%s", text_file(CHAIN));
    assert_lacks(screen_keys("O"), "sort.");
    assert_contains(screen_keys("O"), "sort.");
}

TEST(the_sandwich_has_both_trees_and_their_tables) {
    screen_open(120, 36, SHOP " --view callers --select main.score");
    assert_screen("sandwich");
    screen_resize(80, 24);
    assert_screen("sandwich-narrow");
    screen_open(120, 20, SMALL " --view callers --select lex");
    assert_contains(screen_keys("kl"), "25.0% of lex");
    assert_contains(screen_keys("k"), "this call 100");
    assert_string_equal(screen_selected(), "main");
    assert_contains(screen_keys("Wj"), "75.0% of lex");
    assert_contains(screen_point(EVENT_PRESS, "render 100"), "25.0% of lex");
    assert_contains(screen_point(EVENT_PRESS, "render 100"), "● render 500");
    screen_keys("/draw<Enter>");
    assert_string_equal(screen_selected(), "draw");
}

TEST(a_comparison_is_one_graph_where_two_do_not_fit) {
    screen_open(80, 24, "diff/before.pprof diff/after.pprof");
    const struct theme *theme = &screen_app()->session.config->theme;
    assert_lacks(screen_text(), " before 6.56s");
    assert_int_equal(screen_style("Slower").foreground, theme->styles[ROLE_GREW].foreground);
    assert_int_equal(screen_style("json.Unmarshal").background,
                     theme->styles[ROLE_BAR_QUIET].background);
    screen_resize(120, 36);
    assert_contains(screen_row(" before 6.56s"), "after 14.1s");
}

static void assert_theme_has_no_colour(void) {
    const struct theme *theme = &screen_app()->session.config->theme;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        assert_int_equal(theme->styles[role].foreground | theme->styles[role].background, 0);
}

TEST(a_theme_that_lacks_a_role_gets_one_that_fits) {
    screen_open(100, 24, SMALL " --theme released/0.1/profview/themes/mine.theme");
    const struct theme *theme = &screen_app()->session.config->theme;
    assert_int_equal(theme->styles[ROLE_BAR_OWN].background, COLOUR_RGB | 0x9c5420);
    assert_int_equal(theme->styles[ROLE_BAR_OWN].foreground, COLOUR_RGB | 0xf7f1e8);
    assert_int_equal(theme->styles[ROLE_BAR_RUNTIME].background, COLOUR_RGB | 0x3a404d);
    screen_open(100, 24, SMALL " --theme released/0.1/profview/themes/plain.theme");
    assert_theme_has_no_colour();
    screen_open(100, 24, SMALL " --theme monochrome");
    assert_theme_has_no_colour();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_names_the_costliest_function_and_its_hottest_line),
        cmocka_unit_test(panes_give_way_and_can_be_hidden),
        cmocka_unit_test(one_selection_drives_the_graph_the_list_and_the_source),
        cmocka_unit_test(a_hot_spot_opens_at_what_it_is_charged_for),
        cmocka_unit_test(without_own_code_or_source_the_panes_still_answer),
        cmocka_unit_test(the_source_of_another_version_is_not_shown),
        cmocka_unit_test(the_legend_gives_shares_by_origin_package_or_self),
        cmocka_unit_test(a_straight_chain_takes_one_row_and_opens),
        cmocka_unit_test(a_bar_has_a_readable_name_or_none),
        cmocka_unit_test(a_bar_ends_to_an_eighth_of_a_column),
        cmocka_unit_test(it_shows_when_there_is_more_below),
        cmocka_unit_test(sample_types_stand_in_the_header_and_can_be_clicked),
        cmocka_unit_test(a_search_lights_every_match_and_leaves_the_zoom),
        cmocka_unit_test(the_star_stops_at_the_hot_spot),
        cmocka_unit_test(a_key_shows_only_the_users_code),
        cmocka_unit_test(the_sandwich_has_both_trees_and_their_tables),
        cmocka_unit_test(a_comparison_is_one_graph_where_two_do_not_fit),
        cmocka_unit_test(a_theme_that_lacks_a_role_gets_one_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
