#include "formats/jfr/java_names.h"
#include "tests/support/harness.h"
#include "tests/support/mutants.h"

#include <stdio.h>

#define SHOP "jfr/shop.jfr.gz"
/* What `jfr print` read in it; tests/producers/jfr/events.jq names the columns. */
#define EVENTS "zcat jfr/shop.events.tsv.gz"
/* Bank.java says what it allocates and throws. */
#define BANK "jfr/bank.jfr.gz"
#define BARE_BANK "jfr/bank-bare.jfr.gz"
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
        {"throttled_alloc_samples", "ObjectAllocationSample", "1"},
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

/* One label's values as "value total" lines, in whole units of `divisor`. */
static const char *label_totals(const char *input, const char *type, const char *key, int divisor) {
    return shell_ok("%s | profview labels --format json --type %s - | jq -r '.keys[] | "
                    "select(.key == \"%s\").values[] | \"\\(.value) \\(.total / %d | floor)\"'",
                    input, type, key, divisor);
}

static long megabytes_of(const char *totals, const char *thread) {
    assert_contains(totals, thread);
    return strtol(strstr(totals, thread) + strlen(thread), NULL, 10);
}

TEST(allocation_before_the_recording_is_left_out) {
    /* Before it, clerk allocated 300 MB, main 200 and a carrier 400. The last few go unsampled. */
    const char *totals = label_totals("cat " BANK, "alloc_space", "thread", 1000000);
    assert_in_range(megabytes_of(totals, "clerk "), 28, 30);
    assert_in_range(megabytes_of(totals, "main "), 10, 20);
    assert_in_range(megabytes_of(totals, "virtual ") + megabytes_of(totals, "auditor "), 27, 30);
    assert_int_equal(megabytes_of(totals, "young "), 9);
    assert_contains(shell_ok("profview info " BANK), "allocated before the recording");
    /* With no events that tell of threads, and after another process's chunks. */
    totals = label_totals("zcat " BARE_BANK " " BARE_BANK, "alloc_space", "thread", 1000000);
    assert_in_range(megabytes_of(totals, "clerk "), 2 * 27, 2 * 30);
    assert_int_equal(megabytes_of(totals, "young "), 2 * 9);
}

TEST(the_main_thread_is_older_than_a_recording_from_the_start) {
    /* Its first sample is the 17 MB that starting the recorder took. */
    assert_string_equal(
        shell_ok("profview top --format json --type throttled_alloc_space --where thread=main " SHOP
                 " | jq .filtered_total"),
        shell_ok(EVENTS " | grep -P '^jdk.ObjectAllocationSample\\t.*\\tmain\\t' | sort | "
                        "awk -F'\\t' 'NR > 1 { sum += $6 } END { print sum }'"));
}

TEST(transfers_old_objects_and_losses_agree_with_jfr_print) {
    assert_string_equal(
        shell_ok("profview info --format json " BANK
                 " | jq -S --slurpfile want jfr/bank.totals.json "
                 "'[.types[] | select($want[0][.name]) | {(.name): .total}] | add'"),
        shell_ok("jq -S 'del(.lost)' jfr/bank.totals.json"));
    assert_contains(shell("profview top --strict " BANK).err,
                    shell_ok("jq -j '\"lost \\(.lost) of \\(.lost + .cpu_time_samples) \"' "
                             "jfr/bank.totals.json"));
    assert_contains(label_totals("cat " BANK, "file_read_bytes", "path", 1), "journal 12000\n");
    assert_contains(label_totals("cat " BANK, "socket_read_bytes", "host", 1), " 700\n");
    assert_contains(label_totals("cat " BANK, "old_objects", "class", 1), "byte[] ");
    assert_string_equal(shell_ok("profview top --format json " BANK " | jq -r .type"),
                        "cpu_time\n");
}

TEST(what_is_thrown_counts_once) {
    const char *classes = label_totals("cat " BANK, "exceptions", "class", 1);
    assert_contains(classes, "java.lang.IllegalArgumentException 7\n");
    assert_contains(classes, "java.util.NoSuchElementException 5\n");
    assert_contains(classes, "java.lang.AssertionError 3\n");
    assert_contains(label_totals("cat " BANK, "errors", "class", 1),
                    "java.lang.AssertionError 3\n");
    assert_contains(shell_ok("profview info " BANK),
                    "JavaExceptionThrow events beyond about 5000/s");
}

TEST(virtual_threads_have_ids) {
    assert_string_equal(
        shell_ok(
            "profview labels --format json --type alloc_samples --where "
            "'thread=virtual|auditor' " BANK
            " | jq -c '[.keys[] | select(.key | endswith(\"id\")) | [.key, (.values | length)]]'"),
        "[[\"virtual_id\",2]]\n");
}

TEST(overloads_keep_their_parameters) {
    assert_string_equal(shell_ok("profview convert --to pprof " BANK
                                 " | grep -ao 'bank.Bank.fail([^)]*)' | LC_ALL=C sort"),
                        "bank.Bank.fail(String[], Date)\nbank.Bank.fail(String[], "
                        "java.sql.Date)\nbank.Bank.fail(int)\n");
    static const char *const cases[][2] = {
        {"()V", "()"},
        {"([[JZLa/Order;[Lb/Order;Ljava/util/Map$Entry;)I",
         "(long[][], boolean, Order, b.Order[], Map$Entry)"},
        {"(La/Order", NULL},
        {"([", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer list = {0};
        const bool ok = java_add_parameters(&list, span_of(cases[i][0]), SPAN("a/Cart"));
        const char *text = keep(buffer_detach(&list));
        assert_int_equal(ok, cases[i][1] != NULL);
        if (cases[i][1])
            assert_string_equal(text, cases[i][1]);
    }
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
                        "[346,44,25,1,15]\n");
}

TEST(damage_is_survived) {
    shell_ok("zcat " SHOP " >$SCRATCH/whole");
    assert_true(load_mutants("jfr", read_whole_file(scratch_path("whole")), 120) > 0);
    shell_ok("zcat " BANK " >$SCRATCH/whole");
    assert_true(load_mutants("jfr", read_whole_file(scratch_path("whole")), 60) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stack_agrees_with_jfr_print),
        cmocka_unit_test(threads_states_and_times_agree_with_jfr_print),
        cmocka_unit_test(frames_and_classes_are_those_of_the_source),
        cmocka_unit_test(allocation_before_the_recording_is_left_out),
        cmocka_unit_test(the_main_thread_is_older_than_a_recording_from_the_start),
        cmocka_unit_test(transfers_old_objects_and_losses_agree_with_jfr_print),
        cmocka_unit_test(what_is_thrown_counts_once),
        cmocka_unit_test(virtual_threads_have_ids),
        cmocka_unit_test(overloads_keep_their_parameters),
        cmocka_unit_test(hidden_classes_lose_their_numbers),
        cmocka_unit_test(a_cut_last_chunk_keeps_those_before),
        cmocka_unit_test(corpus_recordings_agree_with_their_expected_results),
        cmocka_unit_test(damage_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
