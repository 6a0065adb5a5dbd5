#include "formats/jfr/java_names.h"
#include "tests/support/harness.h"
#include "tests/support/mutants.h"

#include <stdio.h>

#define SHOP "jfr/shop.jfr.gz"
/* What `jfr print` read in it; tests/producers/jfr/events.jq names the columns. */
#define EVENTS "zcat jfr/shop.events.tsv.gz"
#define FOLDED "profview convert --to folded"
/* From "function file:line" to "function:line". */
#define WITHOUT_FILES "sed -E 's/ [^ ;]+\\.java//g; s/ :/:/g'"

TEST(every_stack_agrees_with_jfr_print) {
    static const struct {
        const char *type, *events, *value;
    } cases[] = {
        {"samples", "ExecutionSample", "1"},
        {"cpu", "ExecutionSample", "10000000"},
        {"alloc_samples", "TLAB", "1"},
        {"alloc_space", "TLAB", "$6"},
        {"throttled_alloc_space", "ObjectAllocationSample", "$6"},
        {"contentions", "JavaMonitorEnter", "1"},
        {"delay", "JavaMonitorEnter", "$6"},
        {"park_time", "ThreadPark", "$6"},
        {"sleep_time", "ThreadSleep", "$6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *expected = shell_ok(
            EVENTS " | awk -F'\\t' '$1 ~ /%s/ { sum[$7 ? $7 : \"[no stack]\"] += %s } "
                   "END { for (stack in sum) printf \"%%s %%.0f\\n\", stack, sum[stack] }' | sort",
            cases[i].events, cases[i].value);
        assert_string_not_equal(expected, "");
        assert_string_equal(shell_ok(FOLDED " --granularity line --type %s " SHOP
                                            " | " WITHOUT_FILES " | sort",
                                     cases[i].type),
                            expected);
    }
}

static const char *samples_kept(const char *options) {
    return shell_ok(FOLDED " --type samples %s " SHOP " | awk '{ sum += $NF } END { print sum }'",
                    options);
}

TEST(threads_states_and_times_agree_with_jfr_print) {
    assert_string_equal(
        samples_kept("--where thread=main --where state=STATE_RUNNABLE"),
        shell_ok(EVENTS " | grep -cP '^jdk.ExecutionSample\\t.*\\tmain\\tSTATE_RUNNABLE'"));
    assert_string_equal(samples_kept("--where 'thread=clerk \u00e9\u20ac\U0001f6d2'"),
                        shell_ok(EVENTS " | grep -cP '^jdk.ExecutionSample\\t.*\\tclerk'"));
    assert_string_equal(samples_kept("$(" EVENTS " | grep ^jdk.ExecutionSample | cut -f2 | sort | "
                                     "sed -n '4s/^/--since /p; 19s/^/--until /p')"),
                        "15\n");
}

TEST(frames_and_classes_are_those_of_the_source) {
    const char *top = shell_ok("profview top -n 0 --granularity line " SHOP);
    assert_contains(top, "shop.Shop.tax shop/Shop.java:13 (inline)\n");
    assert_lacks(top, "  [truncated]");
    assert_contains(shell_ok("profview labels --type alloc_space " SHOP), "java.lang.String[][]");
    assert_contains(shell_ok("profview info " SHOP), "not read: jdk.ThreadStart");
}

TEST(hidden_classes_lose_their_numbers) {
    static const char *const cases[][2] = {
        {"a/B$$Lambda$14+0x0000000800c01234.98765", "a.B$$Lambda"},
        {"a/B$$Lambda$7/1831932724", "a.B$$Lambda"},
        {"a/B$$Lambda.0x00007f0a", "a.B$$Lambda"},
        {"java/lang/invoke/LambdaForm$MH+0x00007f", "java.lang.invoke.LambdaForm$MH"},
        {"java/lang/invoke/LambdaForm$MH.1234", "java.lang.invoke.LambdaForm$MH"},
        {"a/B$$LambdaMaker$1", "a.B$$LambdaMaker$1"},
        {"[[Z", "boolean[][]"},
        {"[La/B$1;", "a.B$1[]"},
        {"I", "I"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer name = {0};
        java_add_class_name(&name, span_of(cases[i][0]));
        assert_string_equal(keep(buffer_detach(&name)), cases[i][1]);
    }
}

TEST(a_cut_last_chunk_keeps_those_before) {
    const struct outcome outcome =
        shell("{ zcat " SHOP "; zcat " SHOP " | head -c 5000; } | tee $SCRATCH/cut | " FOLDED " -");
    assert_string_equal(outcome.out, shell_ok(FOLDED " " SHOP));
    assert_contains(outcome.err, "chunk 4 at byte");
    assert_refused(shell(FOLDED " --strict $SCRATCH/cut"), "cut short after 5000 of its");
    assert_refused(shell("head -c 5000 $SCRATCH/cut | " FOLDED " -"),
                   "chunk 1 at byte 0: it is cut short");
    assert_refused(shell("printf 'FLR\\0\\0\\0\\0\\11%%70s' | " FOLDED " -"), "version 0.9");
}

/* The expected files come from grafana/jfr-parser, which counts the samples of threads that are not
 * sleeping as 10 ms each, names frames "class.method:line", and marks no truncation. */
TEST(corpus_recordings_agree_with_their_expected_results) {
    static const char *const cases[][2] = {
        {"async-profiler-cpu-alloc-lock", "samples"}, {"async-profiler-wall", "wall_samples"},
        {"jdk11-dd-trace-java", "samples"},           {"jdk17-allocation-sample", "samples"},
        {"jdk17-three-chunks", "wall_samples"},
    };
    const char *corpus = corpus_folder();
    static const char to_our_names[] =
        "sed -E 's/:(0|4294967295)([; ])/\\2/g; s/\\[([0-9]+)0000000\\]$/\\1/;'"
        "'s/(^|;)(lib[^;]*\\.(dylib|so)(\\.[0-9]+)?)?\\./\\1/g;'"
        "'s/(\\$\\$Lambda|\\$D?MH)[^;]*(\\.[a-zA-Z_]+)/\\1\\2/g'";
    static const char sum[] = "tr / . | sed -E 's/Accessor[0-9]+/Accessor_/g' | "
                              "awk '{ n = $NF; sub(/ [^ ]*$/, \"\"); sum[$0] += n } "
                              "END { for (stack in sum) print stack, sum[stack] }' | sort";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *stem = keep(string_format("%s/jfr/%s", corpus, cases[i][0]));
        const char *expected =
            shell_ok("zcat %s.expected.txt.gz | %s | %s", stem, to_our_names, sum);
        assert_string_not_equal(expected, "");
        assert_string_equal(shell_ok(FOLDED " --raw-names --granularity line --type %s "
                                            "--where state=STATE_RUNNABLE %s.jfr.gz | %s | %s",
                                     cases[i][1], stem, WITHOUT_FILES, sum),
                            expected);
    }
    assert_contains(shell_ok("profview labels %s/jfr/jdk17-three-chunks.jfr.gz", corpus),
                    "STATE_SLEEPING");
    /* The counts of `jfr summary`. */
    assert_string_equal(shell_ok("profview info --format json %s/jfr/speedscope-heavy.jfr | "
                                 "jq -c '[.types[] | select(.unit == \"count\") | .total]'",
                                 corpus),
                        "[346,44,25]\n");
}

TEST(damage_is_survived) {
    shell_ok("zcat " SHOP " >$SCRATCH/whole");
    assert_true(load_mutants("jfr", read_whole_file(scratch_path("whole")), 120) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stack_agrees_with_jfr_print),
        cmocka_unit_test(threads_states_and_times_agree_with_jfr_print),
        cmocka_unit_test(frames_and_classes_are_those_of_the_source),
        cmocka_unit_test(hidden_classes_lose_their_numbers),
        cmocka_unit_test(a_cut_last_chunk_keeps_those_before),
        cmocka_unit_test(corpus_recordings_agree_with_their_expected_results),
        cmocka_unit_test(damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
