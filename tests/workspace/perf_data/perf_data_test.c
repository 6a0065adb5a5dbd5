#include "base/pool.h"
#include "tests/support/harness.h"
#include "workspace/load.h"

#include <stdio.h>
#include <stdlib.h>

/* Puts a script called perf in $SCRATCH/bin, and returns a file that starts as perf.data does. */
static const char *mock_perf(const char *script) {
    scratch_file("script", span_of(script));
    shell_ok("cd $SCRATCH && mkdir -p bin && { echo '#!/bin/sh'; cat script; } >bin/perf && chmod "
             "+x bin/perf");
    return scratch_file("it's $(a) b.data", SPAN("PERFILE2 and so on"));
}

static struct outcome top_with_mock(const char *script) {
    mock_perf(script);
    return shell("cd $SCRATCH && PATH=$SCRATCH/bin:$PATH profview top --input-format perf-script "
                 "--format tsv it*.data");
}

/* Makes $SCRATCH/real.data, or skips the test. */
static void record(const char *options) {
    if (shell("cd $SCRATCH && gcc -O1 -pthread '" SOURCE_DIR
              "/tests/producers/perf/work.c' -o work && perf record -q -N %s -o real.data ./work",
              options)
            .status)
        skip_for_lack_of(keep(string_format("perf, and the right to record %s", options)));
}

TEST(tracepoints_keep_their_stacks) {
    record("-g -e sched:sched_process_exit");
    assert_string_equal(shell_ok("profview top --format json $SCRATCH/real.data | jq .total"),
                        "3\n");
    assert_string_equal(
        shell_ok("profview info --format json $SCRATCH/real.data | jq .health.empty"), "0\n");
}

TEST(a_real_recording_agrees_with_perf_report) {
    record("-F 499 -e cpu-clock:u -g");
    assert_contains(shell_ok("profview top /dev/stdin <$SCRATCH/real.data"), "hash");
    assert_string_equal(shell_ok("profview top --format json $SCRATCH/real.data | jq '.rows[] | "
                                 "select(.name == \"hash\") | .flat'"),
                        shell_ok("perf report -i $SCRATCH/real.data --stdio --no-children -g none "
                                 "-F period,symbol | awk '$3 == \"hash\" { print $1 }'"));
    assert_contains(shell_ok("profview labels $SCRATCH/real.data"), "[ET_NET 0]");
    assert_refused(
        shell("head -c 50 $SCRATCH/real.data >$SCRATCH/cut.data; profview top $SCRATCH/cut.data"),
        "cut short inside the header");
}

TEST(overloads_keep_their_mangled_names) {
    scratch_file("overloads.cc", SPAN("volatile int sink;\n"
                                      "void price(int n) { while (n--) sink = n; }\n"
                                      "void price(long n) { while (n--) sink = 1; }\n"
                                      "int main() { price(90000000); price(90000000L); }\n"));
    if (shell("cd $SCRATCH && g++ overloads.cc -o overloads && perf record -q -N -e cpu-clock:u -g "
              "-o cc.data ./overloads")
            .status)
        skip_for_lack_of("perf, and the right to record");
    const char *raw = shell_ok("profview top --raw-names $SCRATCH/cc.data");
    assert_contains(raw, "_Z5pricei");
    assert_contains(raw, "_Z5pricel");
    assert_lacks(shell_ok("profview top $SCRATCH/cc.data"), "_Z");
}

/* Builds $SCRATCH/spin, which spends its time in a function with this symbol. */
static void build_spinner(const char *symbol) {
    scratch_file("spin.c", span_of(keep(string_format(
                               "volatile int sink;\n"
                               "void spin(void) __asm__(\"\\\"%s\\\"\");\n"
                               "int main(void) { spin(); }\n"
                               "void spin(void) { for (int i = 0; i < 90000000; i++) sink = i; }\n",
                               symbol))));
    shell_ok("cd $SCRATCH && gcc -g spin.c -o spin");
}

static void record_spinner(const char *symbol, const char *options) {
    build_spinner(symbol);
    if (shell("cd $SCRATCH && cp spin kept && perf record -q -N -g -e cpu-clock:u %s -o spin.data "
              "./spin",
              options)
            .status)
        skip_for_lack_of("perf, and the right to record");
}

static void assert_not_named(const char *command, const char *reason) {
    const struct outcome outcome = shell("cd $SCRATCH && %s", command);
    assert_contains(outcome.out, "[spin]");
    assert_lacks(outcome.out, "second_build");
    assert_contains(outcome.err, reason);
    assert_contains(shell_ok("cd $SCRATCH && %s --binary kept", command), "first_build");
}

TEST(a_rebuilt_program_gives_no_names) {
    record_spinner("first_build", "");
    assert_string_equal(shell("cd $SCRATCH && touch spin && profview top spin.data").err, "");
    build_spinner("second_build");
    assert_not_named("profview top spin.data", "/spin: its build id is");
    assert_not_named("perf script -i spin.data | profview top", "perf took no names from it");
    assert_lacks(shell_ok("cd $SCRATCH && profview top spin.data --binary spin"), "second_build");

    record_spinner("first_build", "--no-buildid");
    assert_contains(shell_ok("cd $SCRATCH && perf script -F ip,dso -i spin.data | profview top"),
                    "first_build");
    build_spinner("second_build");
    assert_not_named("profview top spin.data", "/spin: it has changed since the recording");
}

TEST(java_and_ocaml_are_spelled_as_perf_does) {
    static const char *const symbols[] = {"Lshop/Cart;total(I[[JLjava/lang/String;Z)V",
                                          "camlCart__$2b_81"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        record_spinner(symbols[i], "");
        const char *top = "profview top --format json -n 1";
        const char *name =
            shell_ok("%s --input-format perf-script $SCRATCH/spin.data | jq '.rows[0].name'", top);
        assert_contains(name, "Cart.");
        assert_string_equal(name, shell_ok("%s $SCRATCH/spin.data | jq '.rows[0].name'", top));
        assert_string_equal(
            name, shell_ok("perf script -i $SCRATCH/spin.data | %s | jq '.rows[0].name'", top));
    }
}

TEST(the_path_reaches_perf_as_one_word) {
    const struct outcome outcome = top_with_mock(
        "printf 'a 1 1.000000: 5 cycles:\\n\\t1 %s (/a)\\n' \"$2\"; echo 'lost 1 chunk' >&2");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "--input=it's $(a) b.data\t5\t5");
    assert_contains(outcome.err, "perf script said: lost 1 chunk");
}

TEST(perfs_own_failure_is_reported) {
    assert_refused(top_with_mock("echo 'a 1 1.000000: cycles:'; echo 'bad magic' >&2; exit 3"),
                   "perf script failed with status 3: bad magic");
    assert_refused(top_with_mock("yes noise | head -n 100000 >&2; exit 1"),
                   "status 1: noise noise");
    assert_refused(top_with_mock("echo 'a 1 1.000000: cycles:'; kill -KILL $$"),
                   "ended by signal 9");
    assert_refused(top_with_mock("yes 'a 1 1.000000: 99999999999999999999 cycles:'"),
                   "line 1: overflow");
}

TEST(without_perf_the_command_is_given) {
    mock_perf("");
    assert_refused(shell("cd $SCRATCH && cp it*.data 'a b' && PATH=/nonexistent '" PROFVIEW_BINARY
                         "' top --input-format perf-script 'a b'"),
                   "perf script -i 'a b' > perf.txt");
}

static int cancel_at_once(struct load_monitor *monitor) {
    task_cancel(monitor->context);
    return -1;
}

struct cancelled_load {
    const char *path;
    struct task task;
    const struct profile *profile;
    struct error error;
};

static void load_until_cancelled(void *context) {
    struct cancelled_load *load = context;
    struct load_monitor monitor = {.on_pause = cancel_at_once, .context = &load->task};
    load->profile = builder_finish(load_input(
        load->path, &(struct load_options){.read.format = "perf-script"}, &monitor, &load->error));
}

TEST(cancelling_ends_perf) {
    const char *path = mock_perf("exec sleep 1000");
    const char *search_path = keep(string_format("%s", getenv("PATH")));
    setenv("PATH", keep(string_format("%s:%s", scratch_path("bin"), search_path)), 1);
    struct cancelled_load load = {path, .task = {.run = load_until_cancelled, .context = &load}};
    task_start(&load.task);
    task_finish(&load.task);
    setenv("PATH", search_path, 1);
    assert_null(load.profile);
    assert_contains(load.error.text, "cancel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracepoints_keep_their_stacks),
        cmocka_unit_test(a_real_recording_agrees_with_perf_report),
        cmocka_unit_test(overloads_keep_their_mangled_names),
        cmocka_unit_test(a_rebuilt_program_gives_no_names),
        cmocka_unit_test(java_and_ocaml_are_spelled_as_perf_does),
        cmocka_unit_test(the_path_reaches_perf_as_one_word),
        cmocka_unit_test(perfs_own_failure_is_reported),
        cmocka_unit_test(without_perf_the_command_is_given),
        cmocka_unit_test(cancelling_ends_perf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
