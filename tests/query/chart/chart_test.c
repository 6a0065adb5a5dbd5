/* `profview chart`, against the spans that a trace was made from and against arithmetic. */
#include "tests/support/harness.h"

#include <inttypes.h>

static const char *calls_of(const char *input, const char *options) {
    return shell_ok("profview chart --format tsv %s %s | sed 1d | tr '\\t' ' ' | LC_ALL=C sort",
                    options, input);
}

struct made_trace {
    uint64_t seed;
    struct buffer events, calls;
};

/* Few names, so that neighbours are often alike, and edges that often meet. */
/* NOLINTNEXTLINE(misc-no-recursion): each span is shorter than its caller. */
static void add_spans(struct made_trace *trace, int thread, int depth, int64_t start, int64_t end) {
    for (int64_t at = start; at < end;) {
        const int64_t length = 1 + (int64_t)(random_next(&trace->seed) % (uint64_t)(end - at));
        const char name = (char)('a' + random_next(&trace->seed) % 2);
        if (length < end - start && random_next(&trace->seed) % 4) {
            buffer_printf(&trace->events,
                          "{\"ph\":\"X\",\"name\":\"%c\",\"ts\":%" PRId64 ",\"dur\":%" PRId64
                          ",\"pid\":1,\"tid\":%d}\n",
                          name, at, length, thread);
            buffer_printf(&trace->calls, "thread %d %c %d %" PRId64 " %" PRId64 "\n", thread, name,
                          depth, at * 1000, (at + length) * 1000);
            add_spans(trace, thread, depth + 1, at, at + length);
        }
        at += length;
    }
}

TEST(a_traces_calls_are_its_spans) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct made_trace trace = {.seed = seed};
        buffer_printf(&trace.events,
                      "{\"ph\":\"X\",\"name\":\"first\",\"ts\":0,\"dur\":1,\"pid\":1,\"tid\":9}\n");
        buffer_printf(&trace.calls, "thread 9 first 0 0 1000\n");
        for (int thread = 1; thread <= 3; thread++)
            add_spans(&trace, thread, 0, 0, 200);
        assert_string_equal(
            calls_of(scratch_file("spans.json", buffer_span(&trace.events)), ""),
            shell_ok("LC_ALL=C sort %s", scratch_file("calls", buffer_span(&trace.calls))));
        buffer_release(&trace.events);
        buffer_release(&trace.calls);
    }
}

#define SAMPLE(time, leaf)                                                                         \
    "app 7/7 " time ": 1000000 cpu-clock:\n\t10 " leaf " (/app)\n\t20 main (/app)\n\n"

/* The second sample is a little late, and 7 ms are idle. */
static const char *sampled(void) {
    return scratch_file("sampled.txt",
                        span_of(SAMPLE("5.000000", "read") SAMPLE("5.001200", "read")
                                    SAMPLE("5.002000", "parse") SAMPLE("5.010000", "parse")));
}

TEST(neighbouring_samples_join_and_idle_time_parts_them) {
    assert_string_equal(calls_of(sampled(), ""), "app main 0 0 3000000\n"
                                                 "app main 0 10000000 11000000\n"
                                                 "app parse 1 10000000 11000000\n"
                                                 "app parse 1 2000000 3000000\n"
                                                 "app read 1 0 2000000\n");
    assert_contains(shell_ok("COLUMNS=88 profview chart %s", sampled()),
                    "\n[read 2ms -----][parse ]     ");
    assert_string_equal(
        shell_ok("profview chart --format json %s | jq -c '[.exact, .end, .threads[].busy]'",
                 sampled()),
        "[false,11000000,4000000]\n");
}

TEST(filters_and_ranges_apply) {
    assert_string_equal(calls_of(sampled(), "--focus read"),
                        "app main 0 0 2200000\napp read 1 0 2200000\n");
    assert_string_equal(calls_of(sampled(), "--hide 'read|parse' --until +5ms"),
                        "app main 0 0 3000000\n");
    const char *trace = scratch_file(
        "long.json", span_of("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":9000,\"pid\":1,"
                             "\"tid\":1}]"));
    assert_string_equal(calls_of(trace, "--since +2ms --until +3ms"),
                        "thread 1 a 0 2000000 3000000\n");
}

TEST(speedscope_files_keep_the_order_and_the_gaps) {
    shell_ok("profview convert --force --to speedscope -o $SCRATCH/saved.json %s", sampled());
    assert_string_equal(shell_ok("jq -r '.shared.frames as $frames | [.profiles[0].samples[] | "
                                 "$frames[last].name] | join(\" \")' $SCRATCH/saved.json"),
                        "read read parse parse\n");
    assert_string_equal(calls_of("$SCRATCH/saved.json", ""), calls_of(sampled(), ""));
}

TEST(every_timed_format_has_a_chart_and_the_others_say_why_not) {
    static const char *const inputs[] = {"stall/perf.txt.gz",
                                         "stall/stall.jfr.gz",
                                         "perf_data/graph.data",
                                         "firefox/mill.json.gz",
                                         "trace/node-samples.cpuprofile.gz",
                                         "trace/clang.json"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        shell_ok("profview chart --format json %s | jq -e '.end as $last | [.threads[].spans[]] | "
                 "length > 1 and all(.start <= .end and .end <= $last)'",
                 inputs[i]);
    assert_refused(shell("profview chart viewer/before.folded"), "does not say when");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_traces_calls_are_its_spans),
        cmocka_unit_test(neighbouring_samples_join_and_idle_time_parts_them),
        cmocka_unit_test(filters_and_ranges_apply),
        cmocka_unit_test(speedscope_files_keep_the_order_and_the_gaps),
        cmocka_unit_test(every_timed_format_has_a_chart_and_the_others_say_why_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
