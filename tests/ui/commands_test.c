/* Asking questions in the viewer, taking the answers away, and configuring it. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"
#include "tests/support/timed_profiles.h"

#define SMALL "viewer/before.folded"
#define SHOP "shop.cpu.pprof"

TEST(filters_stack_and_can_be_undone_redone_and_removed) {
    screen_open(80, 14, SMALL);
    assert_contains(screen_keys("jjf"), "500, 50.0% of all");
    screen_keys("jx");
    assert_screen("filters");
    assert_contains(screen_keys("u"), "500, 50.0% of all");
    assert_contains(screen_keys("U"), "100, 10.0% of all");
    assert_contains(screen_keys("U"), "nothing to redo");
    assert_contains(screen_keys("d1<Enter>"), "600, 60.0% of all");
    assert_contains(screen_keys(":remove 2<Enter>"), "from 1 to 1");
    assert_lacks(screen_keys("r"), "ignore draw");
    assert_contains(screen_keys("<Esc>"), "600, 60.0% of all");
    assert_contains(screen_keys("g%"), "total 600 100%");
}

TEST(each_frame_filter_has_a_key) {
    screen_open(80, 14, SMALL " --view top --select parse");
    screen_keys("H");
    assert_contains(screen_row("main"), "50 5.0% 1,000 100%");
    screen_keys("u/parse<Enter>P");
    assert_contains(screen_keys("g"), "self 450");
    assert_lacks(screen_keys("uF"), "main");
    assert_contains(screen_text(), "450, 45.0% of all");
}

TEST(a_filter_that_leaves_nothing_names_the_way_back) {
    screen_open(80, 14, SHOP " --focus nowhere");
    assert_contains(screen_text(), "u undoes");
    assert_contains(screen_keys("u"), "all 7.92s");
    assert_contains(screen_keys(":where tennant=acme<Enter>"), "endpoint, tenant");
    assert_contains(screen_keys("r:where tenant=nobody<Enter>"), "nobody");
}

TEST(types_granularity_and_inlining_have_keys) {
    screen_open(100, 14, SHOP " --view top");
    assert_contains(screen_keys("s"), "samples 792");
    assert_contains(screen_text(), "self 53 ");
    assert_contains(screen_keys("s"), "(inline)");
    assert_lacks(screen_keys("I"), "inline)");
    assert_contains(screen_keys("uag"), "backtrack.go");
    assert_contains(screen_keys(":type wall<Enter>"), "samples, cpu");
    assert_contains(screen_keys("g"), "cpu 7.92s");
}

TEST(the_prompt_edits) {
    static const char *const edits[][2] = {{"one two<Left><Left>X", "one tXwo"},
                                           {"<Ctrl-w>", "one wo"},
                                           {"<Ctrl-a><Delete>é界", "é界ne wo"},
                                           {"<Backspace><Right><Ctrl-k>", "én"},
                                           {"<Home><Ctrl-f><Ctrl-u><End>!", "n!"}};
    screen_open(40, 14, SMALL);
    screen_keys(":");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        screen_keys(edits[i][0]);
        assert_string_equal(screen_row(" :") + 1, edits[i][1]);
    }
    assert_contains(screen_keys(" a line that is far too long for so narrow a screen"), "a screen");
    assert_contains(screen_keys("<Enter>"), "no command \"n!\"");
}

TEST(the_prompt_recalls_lines_that_start_alike) {
    screen_open(80, 14, SMALL);
    screen_keys(":focus lex<Enter>:hide main<Enter>/draw<Enter>r");
    assert_contains(screen_keys(":<Up><Up>"), ":hide main");
    assert_contains(screen_keys("<Esc>:f<Up>"), ":focus lex");
    screen_keys("<Down>");
    assert_string_equal(screen_row(" :"), ":f");
    assert_contains(screen_keys("<Esc>/<Up>"), "/draw");
}

TEST(the_prompt_completes_commands_functions_and_labels) {
    screen_open(80, 16, SHOP);
    screen_keys(":wh<Tab>ten<Tab>");
    assert_screen("completion");
    assert_contains(screen_keys("ac<Tab><Enter>"), "2.20s, 27.8% of all");
    assert_contains(screen_keys("r:foc<Tab>server).sea<Ctrl-w>listord<Tab><Enter>"),
                    "1.51s, 19.1%");
    assert_contains(screen_keys("rbten<Tab>,e<Tab><Enter>"), "group-by tenant,endpoint");
}

TEST(a_preview_leaves_no_trace) {
    screen_open(80, 14, SMALL);
    const char *before = screen_keys("jjl<Enter>j");
    assert_contains(screen_keys(":focus dra"), "400, 40.0% of all");
    assert_string_equal(screen_keys("<Esc>"), before);
    assert_contains(screen_keys("/bui"), "100, 10.0% of all");
    assert_string_equal(screen_keys("<Ctrl-c>"), before);
    assert_contains(screen_keys("u"), "nothing to undo");
}

TEST(a_bad_or_endless_pattern_keeps_the_view) {
    screen_open(100, 14, "%s", text_file("main;aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! 5\n"));
    const char *before = screen_text();
    assert_contains(screen_keys(":focus a(b<Enter>"), "missing closing parenthesis");
    assert_string_equal(screen_keys("g"), before);
    assert_contains(screen_keys(":focus ^(a|aa)+$<Enter>"), "backtrack");
    assert_string_equal(screen_keys("g"), before);
    assert_contains(screen_keys("/^(a|aa)+$<Enter>"), "backtrack");
    assert_string_equal(screen_keys("g"), before);
    assert_contains(screen_keys("/ma(<Enter>"), "missing closing parenthesis");
    assert_string_equal(screen_keys("g"), before);
    assert_contains(screen_keys("u"), "nothing to undo");
}

TEST(saving_keeps_the_filters_and_never_overwrites_unasked) {
    const char *path = scratch_path("a view.folded");
    screen_open(120, 14, SMALL " --focus render");
    assert_contains(screen_keys(keep(string_format("w%s<Enter>", path))), "Saved");
    assert_contains(screen_keys("uw<Up><Enter>"), "exists; :save! replaces it");
    assert_string_equal(shell_ok("sort '%s'", path), "main;render;draw 400\nmain;render;lex 100\n");
    screen_keys(keep(string_format(":save! %s<Enter>", path)));
    assert_string_equal(shell_ok("sort '%s'", path), shell_ok("sort " SMALL));
    setenv("HOME", scratch_path(""), 1);
    screen_keys("w~/v.svg<Enter>w~/v.json<Enter>w~/v.pprof<Enter>");
    shell_ok("cd $SCRATCH && xmllint --noout v.svg && jq -e .profiles v.json && profview v.pprof");
    assert_contains(screen_keys("w~/no/such.svg<Enter>"), "No such file");
}

static void assert_copy_reproduces(const char *inputs, const char *keys) {
    screen_open(110, 30, "%s", inputs);
    screen_keys(keys);
    const char *shown = screen_keys("y<Ctrl-l>");
    const char *line = keep(string_copy(screen_app()->session.wishes.clipboard));
    screen_open(110, 30, "%s", line + strlen("profview"));
    if (strcmp(screen_text(), shown) != 0)
        fail_msg("%s shows\n%s\ninstead of\n%s", line, screen_text(), shown);
}

TEST(the_copied_command_line_reproduces_the_screen) {
    const char *spike = timed_spike();
    scratch_file("it's $odd", SPAN("main;a'b \"c\" $(d) `e`\t\\;leaf 5\nmain;-x 3\n"));
    scratch_file("none.json", SPAN("{\"stacks\": [{\"profile-type\": \"samples\", \"stack-content\""
                                   ": [{\"regular_expression\": \"lex\", \"percent\": 40}]}]}"));
    assert_copy_reproduces(SHOP, ":where tenant=acme<Enter>:hide ^runtime<Enter>s%AIR");
    assert_copy_reproduces(SHOP, "btenant<Enter>jl<Enter>v");
    assert_copy_reproduces(SHOP, "/json<Enter>4");
    assert_copy_reproduces(SHOP, "2jjj");
    assert_copy_reproduces(SMALL, "jjl<Enter>jl");
    assert_copy_reproduces(SMALL, "ij<Enter>");
    assert_copy_reproduces(SMALL, "2ojj");
    assert_copy_reproduces(SMALL " --expect $SCRATCH/none.json", "1");
    assert_copy_reproduces("$SCRATCH/it*odd", "jjf<Enter>");
    assert_copy_reproduces("$SCRATCH/it*odd", "jjl4");
    assert_copy_reproduces(SMALL " viewer/after.folded", "XSLg");
    assert_copy_reproduces(SHOP, "5jmjmg");
    assert_copy_reproduces(SHOP, "5Gmkmg");
    assert_copy_reproduces(spike, "6<Space>ll<Enter>1");
    assert_copy_reproduces(spike, "6mgm");
    assert_copy_reproduces("$SCRATCH/spike.tsv --base-time -35s..-30s --new-time -19s..-14s", "");
}

static void configure(const char *text) {
    shell_ok("mkdir -p $SCRATCH/profview/themes");
    scratch_file("profview/config", span_of(text));
}

TEST(keys_can_be_bound_and_hints_follow) {
    configure(
        "\xef\xbb\xbf# mine\r\nunbind f\r\nbind F2 focus\r\n\r\nbind z hide ^(main|parse)$\r\n");
    screen_open(100, 14, SMALL);
    assert_contains(screen_text(), "F2 focus");
    assert_lacks(screen_keys("jjf"), "focus render");
    assert_contains(screen_keys("<F2>z"), "focus render");
    assert_contains(screen_text(), "hide ^(main|parse)$");
    configure("");
}

TEST(configuration_reads_the_same_however_it_was_saved) {
    static const char *const savers[] = {"tr '\\n' '\\r'", "sed -z 's/\\n/\\r/'", "iconv -t UTF-16",
                                         "iconv -t UTF-16BE", "tr '\\n' '\\r' | iconv -t UTF-32"};
    configure("");
    for (size_t i = 0; i < COUNT_OF(savers); i++) {
        shell_ok("cd $SCRATCH/profview; save() { %s; }; "
                 "printf '# mine\\ntheme saved\\nunbind f\\nbind F2 focus\\n' | save >config; "
                 "printf '# mine\\ncolor tab #010203\\n' | save >themes/saved.theme",
                 savers[i]);
        screen_open(100, 14, SMALL);
        assert_contains(screen_text(), "F2 focus");
        assert_int_equal(screen_style("Top").foreground, COLOUR_RGB | 0x010203);
    }
    configure("# fine\r\n\rset x\r");
    assert_contains(screen_refusal(SMALL), "config:3: \"set\" is none of");
    scratch_file("profview/config", SPAN("# fine\0\n"));
    assert_contains(screen_refusal(SMALL), "config: this is not text");
    configure("");
}

TEST(themes_set_the_styles) {
    configure("theme mine\ncolor tab-active red on 17 underline\n");
    scratch_file("profview/themes/mine.theme", SPAN("color tab #010203\n"));
    screen_open(100, 14, SMALL);
    assert_int_equal(screen_style("Top").foreground, COLOUR_RGB | 0x010203);
    assert_int_equal(screen_style("Flame").foreground, COLOUR_INDEXED | 1);
    assert_int_equal(screen_style("Flame").background, COLOUR_INDEXED | 17);
    configure("");
    static const char *const names[] = {"default", "dark", "light", "colour-blind", "monochrome"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        screen_open(100, 14, SMALL " --theme %s", names[i]);
        const struct style plain = screen_style("render");
        screen_keys("jj");
        const struct style selected = screen_style("render");
        assert_int_not_equal(plain.attributes, selected.attributes);
    }
    assert_int_equal(screen_style("render").background & COLOUR_RGB, 0);
    screen_keys(":theme da<Tab><Enter>");
    assert_true(screen_style("render").background & COLOUR_RGB);
}

TEST(faults_in_configuration_name_their_line) {
    static const char *const faults[][2] = {{"bind Hyper-x quit", "\"Hyper-x\" is no key"},
                                            {"bind x fly", "no command \"fly\""},
                                            {"color sky blue", "no role \"sky\""},
                                            {"color tab #12345", "\"#12345\" is no colour"},
                                            {"color tab red on", "a colour must follow"},
                                            {"theme absent", "no theme \"absent\""},
                                            {"set x", "\"set\" is none of"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        configure(keep(string_format("# fine\n\n%s\n", faults[i][0])));
        assert_contains(screen_refusal(SMALL), keep(string_format("config:3: %s", faults[i][1])));
    }
    configure("");
    scratch_file("profview/themes/bad.theme", SPAN("color tab red\npalette bars 300\n"));
    assert_contains(screen_refusal(SMALL " --theme bad"), "bad.theme:2: \"300\" is no colour");
    screen_open(100, 14, SMALL);
    assert_contains(screen_keys(":theme bad<Enter>"), "bad.theme:2:");
}

TEST(a_pipe_is_not_saved_to) {
    shell_ok("mkfifo $SCRATCH/pipe.folded");
    screen_open(200, 24, "shop.cpu.pprof");
    assert_contains(
        screen_keys(keep(string_format(":save! %s<Enter>", scratch_path("pipe.folded")))),
        "is a pipe");
}

TEST(keys_work_during_a_save_and_one_cancels_it) {
    screen_open(200, 24, "%s", comb_file(40000));
    const char *first = scratch_path("long/first.json");
    shell_ok("mkdir $SCRATCH/long");
    assert_contains(screen_rush_keys(keep(string_format(":save %s<Enter>", first))), "saving…");
    screen_rush_keys(keep(string_format(":save %s.svg<Enter>2", first)));
    assert_contains(screen_wait_for("o sort"), "saving…");
    screen_rush_keys("<Esc>");
    assert_contains(screen_text(), "first.json was not saved");
    assert_lacks(screen_text(), "saving…");
    assert_string_equal(shell_ok("ls -A $SCRATCH/long"), "");
}

static uint32_t selected_depth(void) {
    const struct session *session = &screen_app()->session;
    return calltree_get(session->answer->tree, session->selection.place.call).depth;
}

TEST(a_deep_selection_is_not_sought_in_the_inverted_tree_but_comes_back) {
    enum { DEPTH = 600 };
    shell_ok("awk 'BEGIN { for (i = 0; i < %d; i++) print (stack = stack (i ? \";\" : \"\") "
             "\"walk\"), 1 }' >$SCRATCH/comb",
             DEPTH);
    screen_open(80, 24, "$SCRATCH/comb --select $(tail -1 $SCRATCH/comb | cut -d' ' -f1)");
    screen_keys("i");
    assert_string_equal(screen_selected(), "walk");
    assert_int_equal(selected_depth(), 1);
    screen_keys("i");
    assert_int_equal(selected_depth(), DEPTH);
}

TEST(no_key_opens_all_of_a_deep_inverted_tree) {
    enum { DEPTH = 6000 };
    screen_open(80, 24, "%s --view tree", comb_file(DEPTH));
    screen_keys("*i*JgG/none<Enter>N");
    const struct calltree *tree = screen_app()->session.answer->tree;
    assert_true(tree->is_inverted);
    assert_in_range(tree->members.count, 64 * DEPTH, DEPTH * DEPTH / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_stack_and_can_be_undone_redone_and_removed),
        cmocka_unit_test(each_frame_filter_has_a_key),
        cmocka_unit_test(a_filter_that_leaves_nothing_names_the_way_back),
        cmocka_unit_test(types_granularity_and_inlining_have_keys),
        cmocka_unit_test(the_prompt_edits),
        cmocka_unit_test(the_prompt_recalls_lines_that_start_alike),
        cmocka_unit_test(the_prompt_completes_commands_functions_and_labels),
        cmocka_unit_test(a_preview_leaves_no_trace),
        cmocka_unit_test(a_bad_or_endless_pattern_keeps_the_view),
        cmocka_unit_test(saving_keeps_the_filters_and_never_overwrites_unasked),
        cmocka_unit_test(the_copied_command_line_reproduces_the_screen),
        cmocka_unit_test(keys_can_be_bound_and_hints_follow),
        cmocka_unit_test(configuration_reads_the_same_however_it_was_saved),
        cmocka_unit_test(themes_set_the_styles),
        cmocka_unit_test(faults_in_configuration_name_their_line),
        cmocka_unit_test(a_pipe_is_not_saved_to),
        cmocka_unit_test(keys_work_during_a_save_and_one_cancels_it),
        cmocka_unit_test(no_key_opens_all_of_a_deep_inverted_tree),
        cmocka_unit_test(a_deep_selection_is_not_sought_in_the_inverted_tree_but_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
