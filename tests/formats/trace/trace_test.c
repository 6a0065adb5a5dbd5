#include "formats/registry.h"
#include "tests/support/harness.h"
#include "tests/support/mutants.h"

#include <inttypes.h>

#define FOLDED "profview convert --to folded --raw-names"
#define ON_THREAD ",\"pid\":1,\"tid\":1"
#define X(name, ts, dur)                                                                           \
    "{\"ph\":\"X\",\"name\":\"" name "\",\"ts\":" #ts ",\"dur\":" #dur ON_THREAD "}"
#define B(name, ts) "{\"ph\":\"B\",\"name\":\"" name "\",\"ts\":" #ts ON_THREAD "}"
#define E(ts) "{\"ph\":\"E\",\"ts\":" #ts ON_THREAD "}"
#define PROFILE(pid, tid, start)                                                                   \
    "{\"ph\":\"P\",\"name\":\"Profile\",\"id\":\"0x1\",\"pid\":" #pid ",\"tid\":" #tid             \
    ",\"ts\":" #start ",\"args\":{\"data\":{\"startTime\":" #start "}}}"
/* With its members in Chrome's order, in which nothing is known when the data come. */
#define CHUNK(pid, ts, profile, more)                                                              \
    "{\"args\":{\"data\":{\"cpuProfile\":{" profile "}," more                                      \
    "}},\"id\":\"0x1\",\"name\":\"ProfileChunk\",\"ph\":\"P\",\"pid\":" #pid                       \
    ",\"tid\":99,\"ts\":" #ts "}"
#define ROOT "{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"}}"
#define NODE(id, parent, name)                                                                     \
    "{\"id\":" #id ",\"parent\":" #parent ",\"callFrame\":{\"functionName\":\"" name               \
    "\",\"url\":\"a.js\",\"lineNumber\":4}}"

static struct outcome run_on(const char *json, const char *command) {
    return shell("<%s %s", scratch_file("input", span_of(json)), command);
}

static void assert_stacks(const char *json, const char *options, const char *expected) {
    const struct outcome outcome =
        run_on(json, keep(string_format(FOLDED " %s - | LC_ALL=C sort", options)));
    assert_string_equal(outcome.err, "");
    assert_string_equal(outcome.out, expected);
}

/* `first` is "caller" or "callee": which of the two the producer writes first. */
static void check_against_jq(const char *path, const char *first) {
    shell_ok("for type in time calls; do gzip -dcf %s | "
             "jq -r --arg type $type --arg first %s -f ../producers/trace/spans.jq | sort "
             ">$SCRATCH/expected && "
             "test -s $SCRATCH/expected && " FOLDED " --type $type %s | sort | "
             "diff $SCRATCH/expected - >&2 || exit 1; done",
             path, first, path);
}

TEST(real_spans_agree_with_jq) {
    check_against_jq("trace/clang.json", "callee");
    check_against_jq("trace/node.json", "caller");
    check_against_jq("trace/uftrace.json", "callee");
}

TEST(corpus_spans_agree_with_jq) {
    static const char *const files[][2] = {{"bazel.json.gz", "callee"},
                                           {"chrome70-worker.json.gz", "caller"},
                                           {"clang14.json", "callee"},
                                           {"node20.json", "caller"}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        check_against_jq(keep(string_format("%s/trace-events/%s", corpus_folder(), files[i][0])),
                         files[i][1]);
}

TEST(clangs_totals_are_ours_and_are_not_added) {
    assert_string_equal(
        shell_ok("profview top -n 0 --format json trace/clang.json | jq '.total, (.rows[] | "
                 "select(.name == \"Frontend\").cum)'"),
        shell_ok("jq '(\"Total ExecuteCompiler\", \"Total Frontend\") as $name | .traceEvents[] | "
                 "select(.name == $name).dur * 1000' trace/clang.json"));
    assert_contains(shell_ok("profview info trace/clang.json"), "totals of clang's");
}

TEST(a_detail_labels_a_span_and_its_plain_callees) {
    const char *json = "[{\"ph\":\"X\",\"name\":\"Source\",\"ts\":1,\"dur\":6,\"args\":{\"detail\":"
                       "\"a.h\"}" ON_THREAD "}," X("Parse", 2, 1) "," X("Frontend", 0, 10) "]";
    assert_stacks(json, "--where detail=a.h", "Frontend;Source 5000\nFrontend;Source;Parse 1000\n");
}

/* Node wrote the same samples to the trace and to a .cpuprofile. */
TEST(embedded_samples_are_those_of_the_cpuprofile) {
    const char *expected = shell_ok("gzip -dc trace/node-samples.cpuprofile.gz | jq -r --arg type "
                                    "samples -f ../producers/v8/stacks.jq | grep checkout | sort");
    assert_contains(expected, "checkout;price ");
    assert_string_equal(shell_ok(FOLDED " --type samples --where profile=0x1 "
                                        "trace/node-samples.json.gz | grep checkout | sort"),
                        expected);
    assert_contains(shell("profview top trace/node-samples.json.gz").err,
                    "several CPU profiles sampled one thread at once");
}

TEST(an_array_may_be_left_open) {
    static const char *const endings[] = {"]", "", ",", ",\n", "\r\n", ",{}]", ",\n]\n"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        assert_stacks(
            keep(string_format("[" X("parse", 110, 20.5) "," B("main", 100) "," E(200) "%s",
                               endings[i])),
            "--strict", "main 79500\nmain;parse 20500\n");
}

TEST(other_layouts_read_the_same) {
    static const char *const rewrites[] = {
        "jq -S .",
        "jq .traceEvents",
        "jq -c '.traceEvents[]'",
        "jq -c '.traceEvents[:30], {traceEvents: .traceEvents[30:]}'",
        "jq '.traceEvents[] |= ((.ts, .tid, .pid) |= tostring)'",
        "jq '{metadata: (\"x\" * 200000)} + . + {displayTimeUnit: \"ns\"}'",
        "jq '[{args: {snapshot: (\"x\" * 200000)}, ph: \"O\"}] + .traceEvents'",
        "jq -S '.traceEvents[].args.data = {startTime: [], lines: 3, timeDeltas: [{}]}'",
        "jq . | sed 's/$/\\r/' | iconv -t UTF-16",
    };
    const char *expected = shell_ok(FOLDED " trace/node.json | sort");
    for (size_t i = 0; i < COUNT_OF(rewrites); i++)
        assert_string_equal(
            shell_ok("<trace/node.json %s | " FOLDED " --strict - | sort", rewrites[i]), expected);
}

TEST(a_cut_keeps_whole_events_and_is_reported) {
    static const char *const cuts[] = {
        "[" X("a", 0, 2) ",{\"ph\":\"X\",\"name\":\"b\",\"ts\":5,\"dur\":1",
        "{\"traceEvents\":[" X("a", 0, 2) ",",
        "{\"traceEvents\":[" X("a", 0, 2) "],\"metadata\":{",
    };
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        const struct outcome outcome = run_on(cuts[i], FOLDED " -");
        assert_string_equal(outcome.out, "a 2000\n");
        assert_contains(outcome.err, "looks cut short");
        assert_refused(run_on(cuts[i], FOLDED " --strict -"), "looks cut short");
    }
}

TEST(times_are_exact_to_the_nanosecond) {
    assert_stacks("[" X("a", 1700000000000000.0014999,
                        0.003) "," X("b", 1700000000000000.002, 1e-3) "," X("c", -2.5, 1.5E1) "]",
                  "", "a 2\na;b 1\nc 15000\n");
}

TEST(edges_pair_in_order_of_time_then_of_the_file) {
    assert_stacks("[" E(9) "," B("a", 0) "," E(5) "," B("b", 5) "," B("c", 5) "," E(9) "]", "",
                  "a 5000\nb;c 4000\n");
}

TEST(of_two_spans_of_the_same_time_the_producers_habit_picks_the_caller) {
    assert_stacks("[" X("a", 0, 1) "," X("b", 0, 1) "]", "", "b;a 1000\n");
    assert_stacks("[" X("p", 5, 3) "," X("q", 6, 1) "," X("a", 0, 1) "," X("b", 0, 1) "]", "",
                  "a;b 1000\np 2000\np;q 1000\n");
}

TEST(a_span_that_outlives_its_caller_leaves_it) {
    const char *json = "[" X("a", 0, 10) "," X("b", 6, 10) "," X("c", 12, 1) "]";
    assert_stacks(json, "", "a 6000\na;b 4000\nb 5000\nb;c 1000\n");
    assert_stacks(json, "--type calls", "a 1\na;b 1\nb;c 1\n");
    assert_contains(run_on(json, "profview info -").out, "1 span outlived");
}

static struct outcome totals_of_staggered_spans(int count) {
    return shell("jq -n '[range(%d) | {ph: \"X\", name: \"s\\(.)\", ts: ., dur: 100}]' | "
                 "profview top -n 0 --raw-names --format json - | jq -c '[.rows[].cum] | unique'",
                 count);
}

TEST(overlaps_past_the_limit_are_reported) {
    const struct outcome within = totals_of_staggered_spans(33);
    assert_string_equal(within.out, "[100000]\n");
    assert_string_equal(within.err, "");
    assert_contains(totals_of_staggered_spans(34).err, "the total is too large for 1 span");
}

TEST(what_cannot_be_placed_is_counted) {
    const char *json = "[" E(1) "," E(2) "," B("open", 3) "," X("a", 4, 2) "," X(
        "negative", 4,
        -1) ",{\"ph\":\"X\",\"ts\":4},{\"ph\":\"b\"},{\"ph\":\"e\"},{\"ph\":\"S\"},{\"ph\":\"&\"},"
            "{\"ph\":\"i\",\"ts\":10" ON_THREAD "},\n{\"ph\":\"B\"},7,{\"name\":\"x\"}]";
    assert_string_equal(run_on(json, FOLDED " - | sort").out, "open 5000\nopen;a 2000\n");
    const struct outcome info = run_on(json, "profview info - 2>&1");
    static const char *const notes[] = {"2 ends with no span open",
                                        "2 spans without a duration",
                                        "3 events of asynchronous spans",
                                        "1 event of no length",
                                        "1 event of a kind that is not read",
                                        "1 span never ended",
                                        "3 malformed events, the first on line 2"};
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        assert_contains(info.out, notes[i]);
    assert_refused(run_on(json, "profview top --strict -"), "3 malformed events");
    assert_contains(
        run_on("{\"traceEvents\":[" X("a", 0, 1) "],\"viztracer_metadata\":{\"overflow\":true}}",
               "profview top -")
            .err,
        "buffer overflowed");
}

TEST(a_thread_is_a_pid_and_a_tid) {
    const char *json =
        "[" X("a", 0,
              9) ",{\"ph\":\"X\",\"name\":\"b\",\"ts\":1,\"dur\":2,\"pid\":2,\"tid\":1},"
                 "{\"ph\":\"M\",\"name\":\"thread_name\",\"args\":{\"name\":\"ui\"}" ON_THREAD "},"
                 "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":2,\"args\":{\"name\":\"gpu\"}}]";
    assert_stacks(json, "--where thread=ui --where process=1", "a 9000\n");
    assert_stacks(json, "--where thread=1 --where process=gpu --where pid=2", "b 2000\n");
    assert_stacks(json, "--where tid=1", "a 9000\nb 2000\n");
}

TEST(chunks_join_by_process_and_id_in_order_of_time) {
    const char *json =
        "[" CHUNK(1, 30, "\"nodes\":[" NODE(3, 2, "g") "],\"samples\":[3,2]", "\"timeDeltas\":[10,-4],\"lines\":[7,9],\"endTime\":40") "," PROFILE(
            1, 1,
            10) "," PROFILE(2, 5,
                            10) "," CHUNK(2, 20,
                                          "\"nodes\":[" ROOT
                                          "," NODE(2, 1, "other") "],\"samples\":[2,2]",
                                          "\"timeDeltas\":[1,3]") "," CHUNK(1, 20,
                                                                            "\"nodes\":[" ROOT
                                                                            "," NODE(2, 1,
                                                                                     "f") "],"
                                                                                          "\"sampl"
                                                                                          "es\":["
                                                                                          "2]",
                                                                            "\"timeDeltas\":["
                                                                            "5],\"lines\":["
                                                                            "6]") "," X("tas"
                                                                                        "k",
                                                                                        0, 50) "]";
    assert_stacks(json, "", "f 10000\nf;g 15000\nother 3000\n");
    assert_stacks(json, "--type samples --where tid=5", "other 2\n");
    assert_stacks(json, "--type time", "task 50000\n");
    assert_stacks(json, "--where pid=1 --granularity line",
                  "f a.js:6 6000\nf a.js:9 4000\nf a.js;g a.js:7 15000\n");
}

TEST(a_whole_profile_may_be_one_event) {
    assert_stacks(
        "[{\"ph\":\"I\",\"name\":\"CpuProfile\",\"args\":{\"data\":{\"cpuProfile\":{\"nodes\":["
        "{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},{\"id\":2,"
        "\"callFrame\":{\"functionName\":\"f\"}}],"
        "\"startTime\":100,\"endTime\":110,\"samples\":[2,2],\"timeDeltas\":[1,2]}}}}]",
        "", "f 9000\n");
}

TEST(a_broken_profile_costs_only_its_own_samples) {
    static const char *const cases[][2] = {
        {CHUNK(1, 2, "\"samples\":[2]", "\"timeDeltas\":[1]"), "with 1 sample: the Profile event"},
        {PROFILE(1, 1, 1) "," CHUNK(1, 2, "\"nodes\":[" NODE(2, 1, "f") "],\"samples\":[2]",
                                    "\"timeDeltas\":[1]"),
         "there is no node 1"},
        {PROFILE(1, 1, 1) "," CHUNK(1, 2, "\"samples\":[2,2]", "\"timeDeltas\":[1,1]"),
         "2 samples whose stack"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *json = keep(string_format("[%s," X("a", 0, 1) "]", cases[i][0]));
        const struct outcome outcome = run_on(json, FOLDED " -");
        assert_string_equal(outcome.out, "a 1000\n");
        assert_contains(outcome.err, cases[i][1]);
        assert_refused(run_on(json, FOLDED " --strict -"), cases[i][1]);
    }
}

TEST(samples_without_times_are_counted) {
    const struct outcome outcome = run_on(
        "[" PROFILE(1, 1, 1) "," CHUNK(
            1, 2, "\"nodes\":[" ROOT "," NODE(2, 1, "f") "],\"samples\":[2,2]", "\"lines\":[]") "]",
        FOLDED " -");
    assert_string_equal(outcome.out, "f 2\n");
    assert_contains(outcome.err, "no entry for 2 samples");
}

TEST(samples_may_name_stack_frames) {
    const char *json = read_whole_file("../fuzz/inputs/trace-events/stack-frames").data;
    assert_stacks(json, "--where tid=7", "[root];f 20000\n");
    assert_stacks(json, "--type samples", "[root] 2\n[root];f 1\n");
    assert_contains(run_on("{\"samples\":[{\"ts\":1,\"sf\":1},{\"ts\":2,\"sf\":3}],\"stackFrames\":"
                           "{\"1\":{\"name\":\"f\",\"parent\":1}}}",
                           "profview top -")
                        .err,
                    "2 samples whose stack is not in the file");
}

TEST(bad_files_are_refused_with_the_place) {
    static const char *const cases[][2] = {
        {"[" X("a", 0, 1) ",\n" X("a", 1e18, 1) "]", "line 2, byte"},
        {"[" X("a", 4e15, 4e15) "]", "overflow"},
        {"[" X("a", 0, 1) " " X("b", 1, 1) "]", "bad JSON"},
        {"[" X("a", 0, 1) ",]," X("b", 1, 1) "]", "bad JSON"},
        {"{\"traceEvents\":{}}", "expected an array"},
        {"[" X("a", 0, 1) "]{}", "no \"traceEvents\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(run_on(cases[i][0], "profview top -"), cases[i][1]);
}

enum { INSTANTS = 60, MOST_SPANS = 80 };

/* However spans overlap, the pieces tile the covered time, and each instant is the last span's. */
TEST(each_instant_goes_to_the_last_open_span) {
    uint64_t seed = 17;
    for (int round = 0; round < 300; round++) {
        struct {
            int64_t start, end, span;
        } owners[INSTANTS] = {{0}};
        struct buffer json = {0};
        const int64_t count = 1 + (int64_t)(random_next(&seed) % MOST_SPANS);
        for (int64_t span = 1; span <= count; span++) {
            const int64_t start = (int64_t)(random_next(&seed) % INSTANTS);
            const int64_t end =
                start + (int64_t)(random_next(&seed) % (uint64_t)(INSTANTS - start + 1));
            buffer_printf(&json,
                          "%c{\"ph\":\"X\",\"name\":\"%" PRId64 "-%" PRId64 "\",\"ts\":%" PRId64
                          "e-3,\"dur\":%" PRId64 "e-3}",
                          span == 1 ? '[' : ',', start, end, start, end - start);
            for (int64_t at = start; at < end; at++)
                if (!owners[at].span || start > owners[at].start ||
                    (start == owners[at].start && end < owners[at].end)) {
                    owners[at].start = start;
                    owners[at].end = end;
                    owners[at].span = span;
                }
        }
        struct error error;
        const struct profile *profile = builder_finish(
            registry_read(memory_stream_new(buffer_span(&json)), &(struct read_options){0},
                          &(struct load_monitor){0}, &error));
        assert_non_null(profile);
        assert_int_equal(profile->types.items[0].timing, TIMING_CALLS);
        assert_int_equal(profile->types.items[0].total, count);
        assert_int_equal(profile->types.items[1].timing, TIMING_LENGTH);
        const struct samples *samples = &profile->samples;
        for (size_t i = 0; i < samples->count; i++) {
            const uint32_t frame = profile->nodes.items[samples->node[i]].frame;
            const int64_t end = samples->time_ns[i] + samples->values.items[1][i];
            for (int64_t at = samples->time_ns[i]; at < end; at++) {
                assert_true(owners[at].span);
                assert_string_equal(
                    profile_text(profile, profile_frame(profile, frame)->name),
                    keep(string_format("%" PRId64 "-%" PRId64, owners[at].start, owners[at].end)));
                owners[at].span = 0;
            }
        }
        for (size_t at = 0; at < INSTANTS; at++)
            assert_false(owners[at].span);
        profile_free(profile);
        buffer_release(&json);
    }
}

TEST(mutants_are_read_or_refused) {
    static const char *const seeds[] = {"spans", "chunks", "stack-frames"};
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        assert_true(load_mutants("trace-events",
                                 read_whole_file(keep(
                                     string_format("../fuzz/inputs/trace-events/%s", seeds[i]))),
                                 300) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_spans_agree_with_jq),
        cmocka_unit_test(corpus_spans_agree_with_jq),
        cmocka_unit_test(clangs_totals_are_ours_and_are_not_added),
        cmocka_unit_test(a_detail_labels_a_span_and_its_plain_callees),
        cmocka_unit_test(embedded_samples_are_those_of_the_cpuprofile),
        cmocka_unit_test(an_array_may_be_left_open),
        cmocka_unit_test(other_layouts_read_the_same),
        cmocka_unit_test(a_cut_keeps_whole_events_and_is_reported),
        cmocka_unit_test(times_are_exact_to_the_nanosecond),
        cmocka_unit_test(edges_pair_in_order_of_time_then_of_the_file),
        cmocka_unit_test(of_two_spans_of_the_same_time_the_producers_habit_picks_the_caller),
        cmocka_unit_test(a_span_that_outlives_its_caller_leaves_it),
        cmocka_unit_test(overlaps_past_the_limit_are_reported),
        cmocka_unit_test(what_cannot_be_placed_is_counted),
        cmocka_unit_test(a_thread_is_a_pid_and_a_tid),
        cmocka_unit_test(chunks_join_by_process_and_id_in_order_of_time),
        cmocka_unit_test(a_whole_profile_may_be_one_event),
        cmocka_unit_test(a_broken_profile_costs_only_its_own_samples),
        cmocka_unit_test(samples_without_times_are_counted),
        cmocka_unit_test(samples_may_name_stack_frames),
        cmocka_unit_test(bad_files_are_refused_with_the_place),
        cmocka_unit_test(each_instant_goes_to_the_last_open_span),
        cmocka_unit_test(mutants_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
