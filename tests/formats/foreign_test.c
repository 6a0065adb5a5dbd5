/* Files that hold no stacks, or none that can be read, are refused by name. */
#include "formats/foreign_kinds.h"

#include "base/regex.h"
#include "tests/support/constructed.h"

#include <glob.h>

static void assert_compile(const struct foreign_kind *kinds) {
    for (const struct foreign_kind *kind = kinds; kind->name; kind++) {
        struct error error;
        struct regex *regex = regex_new(span_of(kind->pattern), REGEX_ANYWHERE, &error);
        if (!regex)
            fail_msg("%s: %s", kind->name, error.text);
        regex_free(regex);
    }
}

TEST(every_pattern_compiles) {
    assert_compile(foreign_kinds);
    assert_compile(foreign_lookalikes);
}

static void assert_named(const char *path, const char *name) {
    const struct outcome outcome = shell("profview top - <%s", path);
    assert_refused(outcome, "this looks like");
    assert_refused(outcome, name);
}

TEST(what_real_profilers_write_is_named) {
    static const char *const cases[][2] = {
        {"callgrind_annotate*", "callgrind_annotate"},
        {"cg_annotate*", "cg_annotate"},
        {"gmon*", "gmon.out"},
        {"go-bench*", "go test -bench;"},
        {"gprof*", "of gprof;"},
        {"heaptrack*", "heaptrack_print -f"},
        {"line_profiler*", "line_profiler"},
        {"ltrace*", "ltrace -c"},
        {"memray*", "memray transform"},
        {"ms_print*", "massif.out"},
        {"memcheck*", "log of Valgrind"},
        {"node-prof.*", "node --prof-process --preprocess"},
        {"node-prof-*", "--prof-process"},
        {"perf-annotate*", "perf annotate"},
        {"perf-report*", "perf report"},
        {"perf-stat*", "perf stat"},
        {"pprof-dot*", "Graphviz"},
        {"pprof-[lrt]*", "report of pprof"},
        {"pstats*", "cProfile"},
        {"py-spy*", "py-spy dump"},
        {"pyinstrument.*", "output of pyinstrument"},
        {"pyinstrument-*", "pyinstrument --load"},
        {"ruby-prof*", "ruby-prof"},
        {"stackprof*", "stackprof --json"},
        {"strace*", "strace"},
        {"uftrace*", "uftrace dump"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        glob_t found;
        assert_int_equal(glob(keep(string_format("foreign/%s", cases[i][0])), 0, NULL, &found), 0);
        for (size_t j = 0; j < found.gl_pathc; j++)
            assert_named(found.gl_pathv[j], cases[i][1]);
        globfree(&found);
    }
}

TEST(constructed_files_of_other_profilers_are_named) {
    static const char *const cases[][2] = {
        {"\tTue Mar  3 10:15 2026 Time and Allocation Profiling Report  (Final)\n\n"
         "MAIN MAIN <built-in> 120 0 0.0 0.0 100.0 100.0\n",
         "GHC's time"},
        {"JOB \"shop\"\r\nDATE \"Tue Mar  3\"\r\nBEGIN_SAMPLE 0.1\r\nMAIN\t12\r\nprice\t9\r\n",
         "GHC's heap"},
        {"[10:00:01] Top 10 stacks with outstanding allocations:\n"
         "\t16 bytes in 1 allocations from stack\n\t\tmain+0x6d [shop]\n",
         "memleak"},
        {"Tracing blocked time (us) by kernel stack for 5 secs.\n\n    target:          shop\n"
         "    ffffffff810df082 try_to_wake_up\n    waker:           sshd\n        12\n",
         "with -f"},
        {"* thread #1, name = 'shop', stop reason = signal SIGSTOP\n"
         "  * frame #0: 0x00007f01 libc.so.6`pause + 18\n"
         "    frame #1: 0x00005501 shop`main at shop.c:9:5\n",
         "lldb"},
        {"Date/Time:  2026-03-03\nDuration:   10.00s\nSteps:      1001 (10ms sampling interval)\n",
         "spindump"},
        {"--- Execution profile ---\nTotal samples       : 4\n\n"
         "--- 30000000 ns (75.00%), 3 samples\n  [ 0] Shop.price\n",
         "async-profiler's text"},
        {"<!DOCTYPE html>\n<a href='https://github.com/async-profiler'>", "async-profiler's flame"},
        {"<?xml version=\"1.0\"?>\n<trace-query-result>\n", "xctrace export"},
        {"Weight\tSelf Weight\t\tSymbol Name\n1.0 s  100.0%\t0 s\t \tshop (7)\n", "Instruments"},
        {"TRACE START [2026-03-03 10:00:00]\n    0.0002     393000   -> {main}() a.php:0\n",
         "Xdebug trace"},
        {"{\"string_table\":[\"UNKNOWN\"],\"data\":[]}", "samply's file of names"},
        {"# HELP up Whether it is\n# TYPE up gauge\nup 1\n", "Prometheus"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_named(text_file(cases[i][0]), cases[i][1]);
}

TEST(our_own_reports_are_named) {
    static const char *const reports[] = {"top",
                                          "tree",
                                          "labels",
                                          "info",
                                          "callers main.main",
                                          "source main.main",
                                          "diff shop.cpu.pprof"};
    static const char *const formats[] = {"text", "tsv", "json"};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        for (size_t j = 0; j < COUNT_OF(formats); j++) {
            shell_ok("profview %s shop.cpu.pprof --format %s >$SCRATCH/report", reports[i],
                     formats[j]);
            assert_named("$SCRATCH/report", j == 2 && i ? "" : "a report of profview");
        }
    }
    shell_ok("profview convert shop.cpu.pprof --to dot >$SCRATCH/report");
    assert_named("$SCRATCH/report", "that it was drawn from");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_compiles),
        cmocka_unit_test(what_real_profilers_write_is_named),
        cmocka_unit_test(constructed_files_of_other_profilers_are_named),
        cmocka_unit_test(our_own_reports_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
