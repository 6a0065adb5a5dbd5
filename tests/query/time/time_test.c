/* Ranges of time, series of snapshots and growth, in reports and on screen. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"
#include "tests/support/timed_profiles.h"

static long total_of(const char *input, const char *options) {
    return strtol(shell_ok("profview top %s %s --format json | jq '[.rows[].flat] | add // 0'",
                           input, options),
                  NULL, 10);
}

TEST(since_includes_and_until_excludes) {
    const char *spike = timed_spike();
    assert_int_equal(total_of(spike, ""), 650000);
    assert_int_equal(total_of(spike, "--since +20s --until +25s"), 300000);
    assert_int_equal(total_of(spike, "--until +20s"), 200000);
    assert_int_equal(total_of(spike, "--since -4s"), 50000);
    assert_int_equal(total_of(spike, "--since 2024-01-02T05:04:24+02:00"), 210000);
    assert_int_equal(total_of(spike, "--since +1h"), 0);
    assert_refused(shell("profview top %s --since noon", spike), "\"noon\" is no time");
    assert_refused(shell("profview top viewer/before.folded --since +1s"), "does not say when");
    assert_refused(shell("profview growth viewer/before.folded"), "does not say when");
}

TEST(the_timeline_chooses_a_range_for_every_view) {
    screen_open(80, 20, "%s --view timeline --select spike", timed_spike());
    assert_screen("timeline");
    assert_contains(screen_keys("g<PgDn><Space>l<Enter>"), "240ms, 36.9% of all");
    screen_keys("2");
    assert_contains(screen_row("▆ spike"), "200ms");
    assert_contains(screen_row("work"), "40ms");
    screen_keys("u6bapp<Tab><Enter>");
    assert_screen("timeline-split");
}

TEST(a_drag_chooses_a_range) {
    enum { IN_SECOND_COLUMN = 16 };
    screen_open(80, 20, "%s --view timeline", timed_spike());
    screen_event((struct event){EVENT_PRESS, 0, 0, 8});
    assert_contains(screen_event((struct event){EVENT_RELEASE, 0, IN_SECOND_COLUMN, 8}),
                    "40ms, 6.2% of all");
}

static void write_series(const char *type) {
    shell_ok("mkdir -p $SCRATCH/%s", type);
    timed_snapshot(keep(string_format("%s/a", type)), 2, type, 400);
    timed_snapshot(keep(string_format("%s/b", type)), 0, type, 100);
    timed_snapshot(keep(string_format("%s/c", type)), 1, type, 200);
}

TEST(counters_add_up_and_gauges_show_the_latest) {
    write_series("written");
    write_series("inuse_space");
    assert_int_equal(total_of("$SCRATCH/written", ""), 700);
    assert_int_equal(total_of("$SCRATCH/written", "--since +1m"), 600);
    assert_int_equal(total_of("$SCRATCH/inuse_space", ""), 400);
    assert_int_equal(total_of("$SCRATCH/inuse_space", "--until +2m"), 200);
    assert_int_equal(total_of("$SCRATCH/inuse_space", "--merge"), 700);
    assert_int_equal(total_of("$SCRATCH/inuse_space/*", "--series"), 400);
    assert_int_equal(total_of("$SCRATCH/inuse_space/*", ""), 700);
    assert_contains(shell("profview top $SCRATCH/inuse_space/*").err, "use --series");
}

TEST(snapshots_are_stepped_through_in_order_of_time) {
    write_series("inuse_space");
    screen_open(100, 14, "$SCRATCH/inuse_space");
    assert_contains(screen_row("inuse_space"), "latest");
    assert_contains(screen_keys("]"), "this is the latest snapshot");
    assert_contains(screen_keys("["), "all 200B");
    assert_contains(screen_keys("["), "all 100B");
    assert_contains(screen_keys("["), "this is the first snapshot");
    assert_contains(screen_keys("]]"), "all 400B");
}

TEST(snapshots_without_time_go_by_natural_order) {
    shell_ok("cd $SCRATCH && mkdir plain && for n in 10 9 1; do echo \"f$n $n\" >plain/s$n; done");
    screen_open(100, 14, "$SCRATCH/plain");
    assert_contains(screen_text(), "all 20");
    assert_contains(screen_keys("]"), "f1 1");
    assert_contains(screen_keys("]"), "f9 9");
    assert_contains(screen_keys("]"), "f10 10");
}

TEST(other_files_in_a_folder_are_named_and_skipped) {
    shell_ok(
        "cd $SCRATCH && mkdir -p mixed/sub && echo Some notes. >mixed/README && : >mixed/empty");
    assert_refused(shell("profview top $SCRATCH/mixed"), "no file in it is a profile");
    timed_snapshot("mixed/heap", 0, "inuse_space", 100);
    const struct outcome outcome = shell("profview top $SCRATCH/mixed");
    assert_contains(outcome.out, "100B");
    assert_contains(outcome.err, "mixed/README");
    assert_contains(outcome.err, "mixed/empty");
    assert_refused(shell("profview top --strict $SCRATCH/mixed"), "mixed/README");
}

TEST(a_stray_text_file_does_not_displace_the_snapshots) {
    shell_ok("cd $SCRATCH && mkdir stray && echo 'build 1234' >stray/BUILD");
    timed_snapshot("stray/heap1", 0, "inuse_space", 100);
    timed_snapshot("stray/heap2", 1, "inuse_space", 300);
    assert_int_equal(total_of("$SCRATCH/stray", ""), 300);
    assert_contains(shell("profview top $SCRATCH/stray").err, "stray/BUILD");
}

/* Columns hold two snapshots each, 10 + 20 at first, and the last holds only 2,410. */
TEST(a_short_last_column_is_no_fall_in_growth) {
    shell_ok("mkdir $SCRATCH/odd && cd $SCRATCH/odd && for i in $(seq 241); do "
             "printf 'steady 1000\\nrising %%d\\n' $((i * 10)) >$i; done");
    assert_string_equal(shell_ok("profview growth $SCRATCH/odd --format json | "
                                 "jq -c '[.rows[] | .name, .first, .last, .steadiness > 0.999]'"),
                        "[\"rising\",30,4820,true]\n");
    screen_open(80, 24, "$SCRATCH/odd --view timeline");
    assert_contains(screen_keys("G"), "rising 2,410, 70.7% of that");
}

TEST(growth_is_the_rise_of_the_fitted_line) {
    /* Through 100, 200 and 400 it has a slope of 150, and r squared is 27/28. */
    write_series("inuse_space");
    assert_contains(shell_ok("profview growth $SCRATCH/inuse_space --format tsv"),
                    "f0\tfunction\t300\t0.964\t100\t400\town\t\t\n");
    assert_contains(shell_ok("profview growth $SCRATCH/inuse_space/* --since +1m --format tsv"),
                    "tag=t0\tlabel\t200\t1\t200\t400\t\t\t\n");
    assert_contains(shell_ok("profview growth $SCRATCH/inuse_space --until +1m"), "one snapshot");
}

TEST(the_leaking_tag_and_its_function_come_first) {
    for (uint64_t seed = 1; seed <= 10; seed++)
        assert_string_equal(shell_ok("profview growth %s --format json | jq -c '[.rows[:2][].name] "
                                     "| sort'",
                                     timed_leak(seed)),
                            "[\"f17\",\"tag=t17\"]\n");
    screen_open(100, 24, "$SCRATCH/heaps --view timeline");
    assert_contains(screen_row("f17"), "f17");
    screen_keys("j");
    assert_contains(screen_keys("f"), " tag=t17 ");
    assert_contains(screen_keys("2"), "f17");
    assert_lacks(screen_text(), "f18");
}

TEST(the_timeline_of_a_series_lists_what_grows) {
    timed_leak(1);
    screen_open(100, 24, "$SCRATCH/heaps --view timeline");
    assert_screen("timeline-growth");
    screen_keys(":where tag=t9<Enter>G");
    assert_contains(screen_text(), "inuse_space 0");
    assert_int_equal(total_of("$SCRATCH/heaps", "--where tag=t9"), 0);
}

TEST(a_leak_is_charged_to_the_function_that_leaks) {
    static const char first[] = "--format json | jq -c '.rows[0] | [.name, .through, .leaf]'";
    /* Each of the 50 ticks between two snapshots leaks one. */
    assert_contains(
        shell_ok("profview growth series/goroutine --format tsv"),
        "\nmain.awaitReceipt\tfunction\t150\t1\t50\t200\town\truntime.chanrecv1\truntime.gopark\n");
    assert_string_equal(shell_ok("profview growth series/heap/a* %s", first),
                        "[\"main.keepJournal\",\"bytes.(*Buffer).Write\",\"bytes.growSlice\"]\n");
    screen_open(100, 24, "series/goroutine --view timeline");
    assert_contains(screen_row("+150"), "main.awaitReceipt through runtime.chanrecv1");
}

TEST(a_leak_without_own_code_is_charged_to_its_library_or_what_waits) {
    shell_ok("cd $SCRATCH && mkdir foreign && for n in 1 2; do printf '%%s\\n' "
             "\"net/http.(*conn).serve;net/"
             "http.(*conn).readRequest;bufio.(*Reader).fill;runtime.gopark ${n}0\" "
             "\"runtime.bgsweep;runtime.goparkunlock;runtime.gopark $n\" >foreign/$n; done");
    assert_string_equal(
        shell_ok("profview growth $SCRATCH/foreign --format json | jq -c '[.rows[].name]'"),
        "[\"net/http.(*conn).readRequest\",\"runtime.bgsweep\"]\n");
}

TEST(the_timeline_shows_both_sides) {
    write_series("inuse_space");
    shell_ok("mkdir $SCRATCH/later");
    for (int i = 0; i < 4; i++)
        timed_snapshot(keep(string_format("later/%d", i)), 60 + i, "inuse_space", 200 + 200 * i);
    screen_open(80, 24, "$SCRATCH/inuse_space $SCRATCH/later --view timeline");
    assert_screen("timeline-sides");
    assert_contains(screen_row("tag=t0"), "+300B +600B");
    assert_contains(screen_keys("G"), "inuse_space ended → 800B");
    assert_contains(screen_keys("gl<Enter>"), "200B → 400B 2.00x");
}

TEST(two_label_values_have_a_chart_each) {
    screen_open(100, 24,
                "%s --base-where app_service=shop --new-where app_service=cart --view timeline",
                timed_spike());
    assert_contains(screen_keys("g<PgDn>"), "20ms → 100ms");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(since_includes_and_until_excludes),
        cmocka_unit_test(the_timeline_chooses_a_range_for_every_view),
        cmocka_unit_test(a_drag_chooses_a_range),
        cmocka_unit_test(counters_add_up_and_gauges_show_the_latest),
        cmocka_unit_test(snapshots_are_stepped_through_in_order_of_time),
        cmocka_unit_test(snapshots_without_time_go_by_natural_order),
        cmocka_unit_test(other_files_in_a_folder_are_named_and_skipped),
        cmocka_unit_test(a_stray_text_file_does_not_displace_the_snapshots),
        cmocka_unit_test(a_short_last_column_is_no_fall_in_growth),
        cmocka_unit_test(growth_is_the_rise_of_the_fitted_line),
        cmocka_unit_test(the_leaking_tag_and_its_function_come_first),
        cmocka_unit_test(the_timeline_of_a_series_lists_what_grows),
        cmocka_unit_test(a_leak_is_charged_to_the_function_that_leaks),
        cmocka_unit_test(a_leak_without_own_code_is_charged_to_its_library_or_what_waits),
        cmocka_unit_test(the_timeline_shows_both_sides),
        cmocka_unit_test(two_label_values_have_a_chart_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
