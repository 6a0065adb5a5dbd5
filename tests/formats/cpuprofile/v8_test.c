#include "tests/support/harness.h"
#include "tests/support/mutants.h"

#include <stdio.h>

#define SHOP "v8/shop.cpuprofile"
#define FOLDED "profview convert --to folded"
#define NODE(id, name, more)                                                                       \
    "{\"id\":" #id ",\"callFrame\":{\"functionName\":\"" name "\"}" more "}"
#define ROOT_A_B                                                                                   \
    "\"nodes\":[" NODE(1, "(root)", ",\"children\":[2,3]") "," NODE(2, "a", "") "," NODE(3, "b",   \
                                                                                         "") "]"

/* Of a.js; `line` counts from 0. */
#define FUNCTION(id, name, line, more)                                                             \
    "{\"id\":" #id ",\"callFrame\":{\"functionName\":\"" name                                      \
    "\",\"url\":\"a.js\",\"lineNumber\":" #line "}" more "}"
#define TICKS(hits, list) ",\"hitCount\":" #hits ",\"positionTicks\":[" list "]"
#define TICK(line, ticks) "{\"line\":" #line ",\"ticks\":" #ticks "}"
#define THREE_TO_ONE "\"nodes\":[" FUNCTION(1, "f", 4, TICKS(4, TICK(6, 3) "," TICK(7, 1))) "]"
#define BY_LINE FOLDED " --granularity line"

static struct outcome run_on(const char *json, const char *command) {
    return shell("%s - <%s", command, scratch_file("input", span_of(json)));
}

static void check_against_jq(const char *path) {
    shell_ok("for type in samples time; do "
             "jq -r --arg type $type -f ../producers/v8/stacks.jq %s | sort >$SCRATCH/expected && "
             "test -s $SCRATCH/expected && " FOLDED " --raw-names --type $type %s | sort | "
             "diff $SCRATCH/expected - >&2 || exit 1; done",
             path, path);
}

TEST(a_node_profile_agrees_with_jq) {
    check_against_jq(SHOP);
}

TEST(corpus_profiles_agree_with_jq) {
    static const char *const names[] = {"bun", "chrome65-sucrase", "node-2023"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_against_jq(
            keep(string_format("%s/cpuprofile/%s.cpuprofile", corpus_folder(), names[i])));
    assert_string_equal(
        shell_ok(FOLDED " --type samples %s/cpuprofile/node10-old-format.cpuprofile | sort",
                 corpus_folder()),
        "(anonymous) 1\n(anonymous);a;b;d 14\n(anonymous);a;c;d 14\n");
}

TEST(places_are_those_of_the_source) {
    const char *top = shell_ok("profview top -n 0 --granularity line " SHOP);
    assert_contains(top, "price /tmp/web shop/shop.js:4\n");
    assert_contains(top, "(anonymous) /tmp/web shop/shop.js:16:15 ");
    assert_contains(top, "(anonymous) /tmp/web shop/shop.js:18:12 ");
    assert_lacks(top, "(root)");
}

TEST(other_layouts_of_a_profile_read_the_same) {
    static const char *const rewrites[] = {
        "jq -S .",
        "jq '(.samples[], (.nodes[] | .id, .children[]?)) |= (. - 9) * 1000003'",
        "jq 'to_entries | reverse | from_entries | .nodes |= reverse'",
        "jq '{id: 7, result: {profile: .}}'",
        "jq '{padding: (\"x\" * 300000)} + .' | gzip",
        "jq . | sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/'",
        ("jq '([.nodes[] | {key: \"\\(.children[]?)\", value: .id}] | from_entries) as $parent | "
         ".nodes[] |= del(.children) + {parent: $parent[\"\\(.id)\"]}'"),
    };
    const char *expected = shell_ok(FOLDED " " SHOP " | sort");
    for (size_t i = 0; i < COUNT_OF(rewrites); i++)
        assert_string_equal(shell_ok("<" SHOP " %s | " FOLDED " - | sort", rewrites[i]), expected);
}

TEST(json_that_is_no_profile_is_not_claimed) {
    assert_refused(run_on("{\"nodes\":[{\"id\":1}],\"samples\":[1]}", FOLDED), "looks like JSON");
    assert_refused(shell("jq -n '{samples: [range(90000)], nodes: []}' | " FOLDED " -"),
                   "looks like JSON");
}

TEST(samples_before_the_nodes_may_outgrow_memory) {
    shell_ok(
        "{ printf '{\"timeDeltas\":['; yes 700000, | head -1199999; printf '700000],\"samples\":[';"
        "yes 2,2,3, | head -399999; printf '2,2,3],%%s}' '" ROOT_A_B "'; } >$SCRATCH/large");
    assert_string_equal(shell_ok(FOLDED " $SCRATCH/large"), "a 560000000000\nb 279999300000\n");
    assert_string_equal(shell_ok("TMPDIR=/nonexistent " FOLDED " --type samples $SCRATCH/large"),
                        "a 800000\nb 400000\n");
}

TEST(a_sample_lasts_until_the_next_in_time) {
    /* a at 110, b at 140, a at 130, b at 170, and the end at 200. */
    const char *json = "{" ROOT_A_B ",\"startTime\":100,\"endTime\":200,"
                       "\"samples\":[2,3,2,3],\"timeDeltas\":[10,30,-10,40]}";
    assert_string_equal(run_on(json, FOLDED).out, "b 60\na 30\n");
    assert_string_equal(run_on(json, FOLDED " --since +20us --until +31us").out, "b 30\na 10\n");
    assert_string_equal(
        run_on("{" ROOT_A_B ",\"endTime\":3,\"samples\":[2,1],\"timeDeltas\":[0.5,1.75]}", FOLDED)
            .out,
        "a 1.75\n[no stack] 0.75\n");
}

TEST(the_nested_form_counts_lines_from_one) {
    const char *json =
        "{\"head\":{\"children\":[{\"children\":[],\"functionName\":\"f\",\"url\":\"f.js\","
        "\"lineNumber\":5,\"hitCount\":9,\"id\":2}],\"functionName\":\"(root)\",\"id\":1}"
        ",\"startTime\":1,\"endTime\":1.5,\"samples\":[2,2],\"timestamps\":[1100000,1200000]}";
    assert_string_equal(run_on(json, FOLDED " --granularity line").out, "f f.js:5 400000\n");
}

TEST(hit_counts_serve_where_there_are_no_samples) {
    assert_string_equal(run_on("{\"nodes\":[" NODE(4, "a", ",\"hitCount\":9") "]}", FOLDED).out,
                        "a 9\n");
}

TEST(deep_nesting_needs_no_recursion) {
    assert_string_equal(
        shell_ok(
            "{ printf '{\"head\":'; yes '{\"functionName\":\"f\",\"children\":[' | head -200000;"
            "echo '{\"functionName\":\"g\",\"hitCount\":3}'; yes ']}' | head -200000; echo '}'; } |"
            "profview top --format json - | jq -c '[.rows[] | [.name, .flat, .cum]]'"),
        "[[\"g\",3,3],[\"f\",0,3]]\n");
}

TEST(a_heap_profile_sums_its_sizes) {
    assert_string_equal(
        shell_ok("profview top --format json v8/shop.heapprofile | jq -c '[.unit, .total]'"),
        shell_ok("jq -c '[\"bytes\", ([.. | .selfSize? // 0] | add)]' v8/shop.heapprofile"));
}

static const char *sorted(const char *json, const char *command) {
    return shell_ok("%s - <%s | LC_ALL=C sort", command, scratch_file("input", span_of(json)));
}

TEST(lines_of_a_node_profile_have_their_ticks) {
    /* A node may have a few samples that V8 counted in no line, so those are taken out. */
    shell_ok(
        "jq 'del(.timeDeltas) | .samples = [.nodes[] | .id as $id | range(.hitCount) | $id]' " SHOP
        " >$SCRATCH/ticked");
    const char *expected = shell_ok(
        "jq -r '[.nodes[] | select(.callFrame.url | endswith(\"shop.js\")) | .callFrame as $call | "
        ".positionTicks[]? | select(.line > $call.lineNumber)] | group_by(.line)[] | "
        "\"\\(.[0].line) \\(map(.ticks) | add)\"' " SHOP);
    assert_contains(expected, "4 ");
    assert_string_equal(
        shell_ok("profview source . --format json $SCRATCH/ticked | jq -r '[.rows[] | "
                 "select(.line and .flat > 0 and (.file // \"\" | endswith(\"shop.js\")))] | "
                 "group_by(.line)[] | \"\\(.[0].line) \\(map(.flat) | add)\"'"),
        expected);
}

TEST(ticks_share_out_samples_and_time) {
    const char *even = "{" THREE_TO_ONE ",\"endTime\":80,\"samples\":[1,1,1,1,1,1,1,1],"
                       "\"timeDeltas\":[0,10,10,10,10,10,10,10]}";
    assert_string_equal(sorted(even, BY_LINE), "f a.js:6 60\nf a.js:7 20\n");
    assert_string_equal(sorted(even, BY_LINE " --since +40us"), "f a.js:6 30\nf a.js:7 10\n");
    const char *one_long = "{" THREE_TO_ONE ",\"endTime\":4001,\"samples\":[1,1,1,1],"
                           "\"timeDeltas\":[0,0,0,0]}";
    assert_string_equal(sorted(one_long, BY_LINE), "f a.js:6 3000\nf a.js:7 1001\n");
    assert_string_equal(sorted(one_long, BY_LINE " --type samples"), "f a.js:6 3\nf a.js:7 1\n");
    assert_string_equal(sorted("{" THREE_TO_ONE "}", BY_LINE), "f a.js:6 3\nf a.js:7 1\n");
}

TEST(a_line_that_is_not_known_is_not_made_up) {
    static const char *const cases[][2] = {
        /* A caller, and a native function with its caller's line. */
        {FUNCTION(1, "f", 4, ",\"children\":[2]" TICKS(1, TICK(5, 1))) "," NODE(
             2, "stat", TICKS(2, TICK(6, 2))),
         "f a.js:5 1\nf a.js;stat 2\n"},
        /* Inlined from above the declaration; no line; more hits than ticks. */
        {FUNCTION(1, "f", 4, TICKS(15, TICK(4, 1) "," TICK(0, 2) "," TICK(6, 8))),
         "f a.js 7\nf a.js:6 8\n"},
        {FUNCTION(1, "f", 4, TICKS(2, TICK(6, 2))) "," FUNCTION(2, "g", 9, TICKS(3, "")),
         "f a.js:6 2\ng a.js 3\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(sorted(keep(string_format("{\"nodes\":[%s]}", cases[i][0])), BY_LINE),
                            cases[i][1]);
}

TEST(source_tells_of_lines_that_are_not_the_functions) {
    scratch_file("a.js", SPAN("function f() {\n  g();\n}\nfunction g() {\n  work();\n}\n"));
    const char *listing =
        run_on("{\"nodes\":[" FUNCTION(1, "f", 0, ",\"children\":[2]") "," FUNCTION(
                   2, "g", 3, TICKS(2, TICK(5, 1) "," TICK(6, 1))) "]}",
               "profview source --source $SCRATCH .")
            .out;
    assert_contains(listing, "(no line recorded)");
    assert_contains(listing, "2    g();");
    assert_lacks(listing, "Note");
    assert_lacks(listing, "1>");
    assert_contains(run_on("{\"nodes\":[" FUNCTION(1, "f", 0, TICKS(1, TICK(5, 1))) "]}",
                           "profview source --source $SCRATCH f")
                        .out,
                    "past the function's end");
}

TEST(faults_are_named) {
    static const char *const cases[][2] = {
        {"{" ROOT_A_B ",\"samples\":[2,9]}", "sample 2 is in node 9"},
        {"{" ROOT_A_B ",\"samples\":[2,3],\"timeDeltas\":[1]}", "2 samples but 1 timeDeltas"},
        {"{" ROOT_A_B ",\n\"samples\":[\"2\"]}", "line 2, byte"},
        {"{" ROOT_A_B ",\"samples\":[2],\"timeDeltas\":[1e17]}", "overflow"},
        {"{" ROOT_A_B ",\"samples\":[2,", "cut short"},
        {"{\"nodes\":[" NODE(1, "a", TICKS(1, TICK(1, -1))) "]}", "are negative"},
        {"{\n\"startTime\": 5", "byte 16: the JSON ends before anything tells"},
        {"{" ROOT_A_B "}{}", "expected the end of the input"},
        {"{\"nodes\":[" NODE(1, "a", ",\"children\":[5]") "]}", "there is no node 5"},
        {"{\"nodes\":[" NODE(1, "a", ",\"children\":[1]") "]}", "node 1 is its own ancestor"},
        {"{\"nodes\":[" NODE(1, "a", "") "," NODE(1, "b", "") "]}", "two nodes have the id 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(run_on(cases[i][0], FOLDED), cases[i][1]);
}

TEST(damage_is_survived) {
    assert_true(load_mutants("cpuprofile", read_whole_file(SHOP), 500) > 0);
    assert_true(load_mutants("cpuprofile", read_whole_file("v8/shop.heapprofile"), 1000) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_profile_agrees_with_jq),
        cmocka_unit_test(corpus_profiles_agree_with_jq),
        cmocka_unit_test(places_are_those_of_the_source),
        cmocka_unit_test(other_layouts_of_a_profile_read_the_same),
        cmocka_unit_test(json_that_is_no_profile_is_not_claimed),
        cmocka_unit_test(samples_before_the_nodes_may_outgrow_memory),
        cmocka_unit_test(a_sample_lasts_until_the_next_in_time),
        cmocka_unit_test(the_nested_form_counts_lines_from_one),
        cmocka_unit_test(hit_counts_serve_where_there_are_no_samples),
        cmocka_unit_test(deep_nesting_needs_no_recursion),
        cmocka_unit_test(a_heap_profile_sums_its_sizes),
        cmocka_unit_test(lines_of_a_node_profile_have_their_ticks),
        cmocka_unit_test(ticks_share_out_samples_and_time),
        cmocka_unit_test(a_line_that_is_not_known_is_not_made_up),
        cmocka_unit_test(source_tells_of_lines_that_are_not_the_functions),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
