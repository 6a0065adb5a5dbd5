/* Records real programs with perf, and holds their stacks against perf script's. */
#include "tests/support/harness.h"

#include "tests/support/unwinding.h"

#define IN_SCRATCH "cd \"$SCRATCH\" && "
#define BUSY_C "gcc -O2 -g -pthread " UNWIND_PROGRAMS "/busy.c -o busy"
#define FOLDED "profview convert busy.data --to folded --raw-names --no-inlines --type samples "

static void record(const char *build, const char *options) {
    shell_ok(IN_SCRATCH "%s", build);
    if (shell(IN_SCRATCH "perf record -q -N -e cpu-clock:u -F 2000 -o busy.data %s ./busy", options)
            .status)
        skip_for_lack_of("perf, and the right to record");
}

/* Of the samples whose folded stacks match. */
static long count(const char *options, const char *pattern) {
    return strtol(shell_ok(IN_SCRATCH FOLDED "%s | awk '/%s/ { n += $NF } END { print n + 0 }'",
                           options, pattern),
                  NULL, 10);
}

/* perf steps back from the place that a handler returns to, and so has no name for it. */
TEST(c_agrees_with_perf_through_threads_libc_and_handlers) {
    record(BUSY_C, "--call-graph dwarf");
    const char *shape =
        "awk -F'[; ]' '/spin [0-9]+$/ { s = \"\"; for (i = 1; i < NF; i++) "
        "s = s ($i ~ /^(main|work|compare|on_signal|spin|.truncated.)$/ ? $i : \"-\") \";\"; "
        "n[s] += $NF } END { for (s in n) print s, n[s] }' | sort";
    const char *expected = shell_ok(
        IN_SCRATCH "perf script -i busy.data --no-inline -F ip,sym | awk 'NF { s = $2 (s ? "
                   "\";\" : \"\") s } !NF && s { print s, 1; s = \"\" }' | %s",
        shape);
    assert_contains(expected, "-;main;work;-;");
    assert_contains(expected, "-;-;work;-;-;-;on_signal;spin;");
    assert_contains(expected, "-;compare;spin;");
    assert_string_equal(shell_ok(IN_SCRATCH FOLDED "| %s", shape), expected);
}

/* perf 6.1 finds no callers in Go. The source says what they are. */
TEST(go_is_unwound_to_goexit_with_or_without_tables) {
    require_program("go");
    static const char *const link_flags[] = {"", "-s -w"};
    for (size_t i = 0; i < COUNT_OF(link_flags); i++) {
        record(keep(string_format(
                   "GOCACHE=\"$SCRATCH/cache\" go build -ldflags='%s' -o busy " UNWIND_PROGRAMS
                   "/busy.go",
                   link_flags[i])),
               "--call-graph dwarf");
        const char *comparing = "main.work.func1 ";
        assert_true(count("", comparing) > 10);
        /* Without a table, a leaf's own caller may be skipped. */
        const char *whole = i ? "^runtime.goexit[.abi0]*;main.main.*;main.work;sort.Slice;"
                              : "^runtime.goexit[.abi0]*;main.main.*;main.work;sort.Slice;sort.*;";
        assert_int_equal(count("", keep(string_format("%s.*%s", whole, comparing))),
                         count("", comparing));
    }
}

TEST(a_short_copy_is_reported_with_its_cure) {
    record(BUSY_C, "--call-graph dwarf,256");
    assert_int_equal(count("", "^.truncated.;.*spin "), count("", "spin "));
    assert_contains(shell(IN_SCRATCH "profview top busy.data").err,
                    "in stacks cut short; record more than 256 bytes of each with --call-graph "
                    "dwarf,32768");
}

TEST(threads_do_not_change_the_stacks) {
    record(BUSY_C, "--call-graph dwarf");
    assert_string_equal(shell_ok(IN_SCRATCH FOLDED "--threads 1"),
                        shell_ok(IN_SCRATCH FOLDED "--threads 5"));
}

/* With -B there are no build ids. */
TEST(a_rebuilt_binary_cuts_stacks_until_the_old_one_is_given) {
    static const char *const options[] = {"--call-graph dwarf", "--call-graph dwarf -B"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        record(BUSY_C, options[i]);
        const long whole = count("", "main;work;");
        assert_true(whole > 10);
        shell_ok(IN_SCRATCH "mv busy old && " BUSY_C " -O0");
        assert_int_equal(count("", ";work;"), 0);
        const char *warnings = shell(IN_SCRATCH "profview top busy.data").err;
        assert_contains(warnings, "refused");
        assert_contains(warnings, "give the recorded build of busy to --binary or --symbols");
        assert_int_equal(count("--binary old", "main;work;"), whole);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_agrees_with_perf_through_threads_libc_and_handlers),
        cmocka_unit_test(go_is_unwound_to_goexit_with_or_without_tables),
        cmocka_unit_test(a_short_copy_is_reported_with_its_cure),
        cmocka_unit_test(threads_do_not_change_the_stacks),
        cmocka_unit_test(a_rebuilt_binary_cuts_stacks_until_the_old_one_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
