/* --ops. Expected values are what Go printed for the recordings, or arithmetic. */
#include "tests/support/harness.h"

#include <math.h>

#define TOTAL ".base_total, .new_total"
#define ROW(name) ".rows[] | select(.name | endswith(\"" name "\")) | .base_cum, .new_cum"
#define ONE "cd benchmarks && profview diff one-old.pprof one-new.pprof "
#define LOOPING "testing.(*B).run1.func1;testing.(*B).runN;"

struct pair {
    double base, new;
};

static struct pair read_pair(const char *text) {
    char *rest = NULL;
    const double base = strtod(text, &rest);
    return (struct pair){base, strtod(rest, NULL)};
}

static struct pair ask(const char *kind, const char *side, const char *program) {
    return read_pair(shell_ok("cd benchmarks && profview diff %s-{old,%s}.pprof --format json "
                              "--ops %s-old.txt,%s-%s.txt | jq '%s'",
                              kind, side, kind, kind, side, program));
}

/* A second of samples is good to a few percent. */
static void assert_near(struct pair found, double base, double new) {
    if (!(fabs(found.base / base - 1) < 0.06 && fabs(found.new / new - 1) < 0.06))
        fail_msg("%g and %g, not %g and %g", found.base, found.new, base, new);
}

static double printed(const char *file, const char *name) {
    return strtod(shell_ok("awk '$1 ~ \"%s\" { n += $2; t += $2 * $3 } END { print t / n }' "
                           "benchmarks/%s.txt",
                           name, file),
                  NULL);
}

TEST(costs_agree_with_the_printed_times) {
    static const char *const kinds[] = {"one", "count", "prepared", "loop"};
    static const char *const sides[] = {"rerun", "new"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (size_t j = 0; j < COUNT_OF(sides); j++)
            assert_near(ask(kinds[i], sides[j], TOTAL),
                        printed(keep(string_format("%s-old", kinds[i])), "^Bench"),
                        printed(keep(string_format("%s-%s", kinds[i], sides[j])), "^Bench"));
}

TEST(a_rerun_passes_and_twice_the_work_fails) {
    static const char *const kinds[] = {"one",     "count", "prepared", "loop",
                                        "several", "subs",  "parallel"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (int is_slow = 0; is_slow < 2; is_slow++)
            assert_int_equal(shell("cd benchmarks; k=%s s=%s; profview diff $k-{old,$s}.pprof "
                                   "--ops $k-old.txt,$k-$s.txt --fail-above 25",
                                   kinds[i], is_slow ? "new" : "rerun")
                                 .status,
                             is_slow);
}

TEST(each_benchmark_has_its_own_count) {
    assert_near(ask("several", "new", ROW("BenchmarkSteady")), printed("several-old", "Steady"),
                printed("several-new", "Steady"));
    assert_near(ask("several", "new", ROW("BenchmarkTiny")), 1000 * printed("several-old", "Tiny"),
                1000 * printed("several-new", "Tiny"));
    assert_near(ask("subs", "new", ROW("BenchmarkPair.func2")), printed("subs-old", "checksum"),
                printed("subs-new", "checksum"));
}

/* The same spin takes a fourteenth as long in "one". */
TEST(sleep_is_no_cpu_time) {
    const double spin_ns = printed("one-old", "^Bench") * 1000000 / 70000;
    assert_near(ask("sleepy", "rerun", TOTAL), spin_ns, spin_ns);
}

TEST(allocations_agree_with_the_printed_ones) {
    for (int is_space = 0; is_space < 2; is_space++)
        assert_string_equal(shell_ok("cd benchmarks && profview diff buffers-{old,new}.mem.pprof "
                                     "--ops buffers-old.txt,buffers-new.txt --type alloc_%s "
                                     "--format json | jq -cj '[" TOTAL "]'",
                                     is_space ? "space" : "objects"),
                            is_space ? "[4096,8192]" : "[4,8]");
    assert_refused(shell("cd benchmarks && profview diff buffers-{old,new}.mem.pprof --ops 1,1 "
                         "--type inuse_space"),
                   "is a level");
}

TEST(no_allocation_is_a_result) {
    scratch_file("none", SPAN("BenchmarkBuffers-2 700000 2000 ns/op 0 B/op 0 allocs/op\n"));
    for (int allocates = 0; allocates < 2; allocates++)
        assert_int_equal(shell("cd benchmarks && profview diff buffers-{old,new}.mem.pprof "
                               "--ops $SCRATCH/none,%s --fail-above 5",
                               allocates ? "buffers-new.txt" : "$SCRATCH/none")
                             .status,
                         allocates);
}

TEST(output_reads_as_people_save_it) {
    static const char *const savers[] = {
        "printf '\\xef\\xbb\\xbf'; sed 's/$/\\r/'",
        "iconv -t UTF-16",
        "sed 's/^/2026-01-01T10:00:00.1Z /'",
        "sed -E 's/^(Benchmark[^\\t]*\\t)/\\1opened 3 files\\nsee BenchmarkOther for more\\n/'",
        "sed 's|ns/op|&\\t 12.5 MB/s\\t 0 B/op\\t 0 allocs/op|'",
        "jq -Rc '(.[:12], .[12:] + \"\\n\") | {Action: \"output\", Output: .}'",
    };
    const char *plain = shell_ok(ONE "--ops one-old.txt,one-new.txt --format tsv");
    for (size_t i = 0; i < COUNT_OF(savers); i++)
        assert_string_equal(
            shell_ok(ONE "--ops one-old.txt,<({ %s; } <one-new.txt) --format tsv", savers[i]),
            plain);
}

TEST(results_are_dealt_to_runs) {
    static const char *const lists[] = {
        "<(cat one-{old,rerun}.txt),one-new.txt",
        "<(grep -h ns/op one-{old,rerun}.txt),one-new.txt",
        "one-old.txt,one-rerun.txt,one-new.txt",
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_near(
            read_pair(shell_ok("cd benchmarks && profview diff --base one-{old,rerun}.pprof "
                               "--new one-new.pprof --ops %s --format json | jq '" TOTAL "'",
                               lists[i])),
            (printed("one-old", "^Bench") + printed("one-rerun", "^Bench")) / 2,
            printed("one-new", "^Bench"));
    const struct outcome folders =
        shell("mkdir $SCRATCH/{old,new} && cp benchmarks/one-{old,rerun}.* $SCRATCH/old && "
              "cp benchmarks/one-new.* $SCRATCH/new && cd $SCRATCH && "
              "profview diff old new --ops old,new --strict");
    assert_contains(folders.out, "us/op");
    assert_lacks(folders.err, "skipped");
}

TEST(a_benchmark_of_one_side_is_left_out) {
    scratch_file("a", SPAN(LOOPING "p.BenchmarkA 100\n"));
    scratch_file("b", SPAN(LOOPING "p.BenchmarkA 100\n" LOOPING "p.BenchmarkB 100\n"));
    scratch_file("a.txt", SPAN("BenchmarkA 50 20 ns/op\n"));
    scratch_file("b.txt", SPAN("BenchmarkA 25 40 ns/op\nBenchmarkB 25 40 ns/op\n"));
    const struct outcome outcome = shell(
        "cd $SCRATCH && profview diff a b --ops a.txt,b.txt --format json | jq -cj '[" TOTAL "]'");
    assert_string_equal(outcome.out, "[2,4]");
    assert_contains(outcome.err, "BenchmarkB is not in every run");
}

TEST(counts_divide_any_profile) {
    scratch_file("a", SPAN("main;work 600\n"));
    assert_contains(shell_ok("cd $SCRATCH && profview diff a a --unit ms --ops 300,100"), "6ms/op");
    assert_contains(shell_ok("cd $SCRATCH && profview convert --diff a a --unit ms --ops 300,100 "
                             "--to svg"),
                    "2ms/op");
    assert_string_equal(shell_ok("cd $SCRATCH && profview diff a a --ops 300,100 --swap "
                                 "--format json | jq -cj '[.scale, " TOTAL "]'"),
                        "[\"operation\",6,2]");
    assert_contains(shell(ONE "--ops 13382,6478").err, "trial rounds");
}

TEST(unusable_operations_are_refused) {
    static const char *const cases[][2] = {
        {"5,0", "above 0"},
        {"5", "BASE,NEW"},
        {"5,", "empty"},
        {"5,missing", "missing"},
        {"5,<(echo PASS)", "no line is a benchmark's result"},
        {"5,<(cat one-new.txt; echo FAIL)", "failed"},
        {"5,<(cat one-{old,new}.txt)", "2 runs of `go test`, for 1 profile"},
        {"5,loop-new.txt", "the profile is of BenchmarkChecksum"},
        {"5,<(echo BenchmarkChecksum 9000 9000000 ns/op)", "not its own"},
        {"5,5 --scale share", "exclude each other"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(shell(ONE "--ops %s", cases[i][0]), cases[i][1]);
    assert_refused(shell(ONE "--scale operation"), "needs --ops");
}

TEST(harnesses_are_recognised_and_shares_never_advised) {
    static const char *const frames[] = {
        "testing.(*B).runN",
        "org/openjdk/jmh/runner/BenchmarkHandler$BenchmarkTask.call",
        "criterion::bencher::Bencher<M>::iter",
        "benchmark::internal::BenchmarkInstance::Run",
        "BenchmarkDotNet!BenchmarkDotNet.Engines.Engine.RunIteration",
        "runner (pytest_benchmark/fixture.py:90)",
        "main.BenchmarkReport",
    };
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        scratch_file("a", span_of(keep(string_format("%s;work 100\n", frames[i]))));
        scratch_file("b", span_of(keep(string_format("%s;work 300\n", frames[i]))));
        const char *warnings = shell("cd $SCRATCH && profview diff a b").err;
        assert_int_equal(strstr(warnings, "fixed time") != NULL, i + 1 < COUNT_OF(frames));
        assert_lacks(warnings, "share");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_agree_with_the_printed_times),
        cmocka_unit_test(a_rerun_passes_and_twice_the_work_fails),
        cmocka_unit_test(each_benchmark_has_its_own_count),
        cmocka_unit_test(sleep_is_no_cpu_time),
        cmocka_unit_test(allocations_agree_with_the_printed_ones),
        cmocka_unit_test(no_allocation_is_a_result),
        cmocka_unit_test(output_reads_as_people_save_it),
        cmocka_unit_test(results_are_dealt_to_runs),
        cmocka_unit_test(a_benchmark_of_one_side_is_left_out),
        cmocka_unit_test(counts_divide_any_profile),
        cmocka_unit_test(unusable_operations_are_refused),
        cmocka_unit_test(harnesses_are_recognised_and_shares_never_advised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
