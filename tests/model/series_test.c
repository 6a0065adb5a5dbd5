/* Cumulative types in a series. The recordings' totals are pprof's; the rest is arithmetic. */
#include "tests/support/constructed.h"
#include "tests/support/screen.h"

#include <inttypes.h>

static long total_of(const char *input, const char *options) {
    return strtol(shell_ok("profview top %s %s --format json | jq '[.rows[].flat] | if min // 0 | "
                           ". < 0 then error else add // 0 end'",
                           input, options),
                  NULL, 10);
}

static long recorded(const char *name) {
    const long total =
        strtol(shell_ok("grep ^%s.pprof series/totals.tsv | cut -f2", name), NULL, 10);
    assert_true(total > 0);
    return total;
}

enum { STACKS = 4 };

/* Stack i is the function fi; one that counts 0 is left out. Its samples are labelled with `size`.
 */
static void write_snapshot(const char *folder, int minute, const int64_t counts[STACKS], int size,
                           int seconds) {
    struct buffer notation = {0};
    buffer_printf(&notation, "1{1:1 2:2} 9:%d000000000 10:%d000000000 6'' 6'alloc_space' 6'bytes' ",
                  1704164400 + 60 * minute, seconds);
    for (int id = 1; id <= STACKS; id++) {
        buffer_printf(&notation, "6'f%d' 5{1:%d 2:%d} 4{1:%d 4{1:%d}} ", id - 1, id, id + 2, id,
                      id);
        if (counts[id - 1])
            buffer_printf(&notation, "2{1:%d 2:%" PRId64 " 3{1:2 3:%d}} ", id, counts[id - 1],
                          size);
    }
    if (!minute)
        shell_ok("rm -rf $SCRATCH/%s && mkdir $SCRATCH/%s", folder, folder);
    scratch_file(keep(string_format("%s/%d", folder, minute)),
                 proto_bytes(keep(buffer_detach(&notation))));
}

static void write_counts(int minute, const int64_t counts[STACKS]) {
    write_snapshot("counts", minute, counts, 64, 0);
}

static const char *counted(const char *options) {
    return stacks_of("$SCRATCH/counts", options);
}

TEST(each_process_counts_for_its_last_snapshot) {
    assert_int_equal(total_of("series/mutex", ""), recorded("mutex/a4") + recorded("mutex/b2"));
    assert_true(recorded("heap/c1") > recorded("heap/b2"));
    assert_int_equal(total_of("series/heap", "--type alloc_space"),
                     recorded("heap/a4") + recorded("heap/b2") + recorded("heap/c1"));
    assert_int_equal(
        total_of("series/heap/a[24].pprof --series", "--type alloc_space --since +1ms"),
        recorded("heap/a4") - recorded("heap/a2"));
    assert_string_equal(stacks_of("series/heap/a* --series", "--type alloc_space"),
                        stacks_of("series/heap/a4.pprof", "--type alloc_space"));
}

TEST(named_files_windows_and_test_runs_are_added) {
    const long both = recorded("mutex/a1") + recorded("mutex/a2");
    assert_int_equal(total_of("series/mutex/a[12].pprof", ""), both);
    assert_int_equal(total_of("series/runs", ""),
                     recorded("runs/1") + recorded("runs/2") + recorded("runs/3"));
    for (int minute = 0; minute < 2; minute++) {
        write_counts(minute, (int64_t[STACKS]){100 + 200 * minute});
        write_snapshot("windows", minute, (int64_t[STACKS]){100 + 200 * minute}, 64, 30);
    }
    assert_int_equal(total_of("$SCRATCH/counts", "--merge"), 400);
    assert_int_equal(total_of("$SCRATCH/windows", ""), 400);
}

TEST(profiles_appended_to_a_file_are_a_series_of_their_own) {
    shell_ok("cat series/mutex/a[12].pprof >$SCRATCH/early; cat series/mutex/a[34].pprof "
             ">$SCRATCH/late");
    assert_int_equal(total_of("$SCRATCH/early", ""), recorded("mutex/a2"));
    assert_int_equal(total_of("$SCRATCH/early $SCRATCH/late", "--series"), recorded("mutex/a4"));
    assert_int_equal(total_of("$SCRATCH/early $SCRATCH/late", "--merge"),
                     recorded("mutex/a2") + recorded("mutex/a4"));
}

TEST(a_dip_or_a_missing_small_stack_is_no_restart) {
    write_counts(0, (int64_t[]){1000, 500, 10, 10});
    write_counts(1, (int64_t[]){2000, 480, 0, 5});
    write_counts(2, (int64_t[]){3000, 490, 12, 5});
    assert_string_equal(counted(""), "f0 3000\nf1 490\nf2 12\nf3 5\n");
    assert_string_equal(counted("--since +2m"), "f0 1000\nf1 10\nf2 2\n");
}

TEST(a_restart_shows_in_one_stack_though_the_total_rose) {
    write_counts(0, (int64_t[STACKS]){1000, 500});
    write_counts(1, (int64_t[STACKS]){4000, 100});
    write_counts(2, (int64_t[STACKS]){0});
    write_counts(3, (int64_t[STACKS]){7, 1});
    assert_string_equal(counted(""), "f0 5007\nf1 601\n");
    assert_contains(shell("profview top $SCRATCH/counts").err,
                    "start again 2 times in 4 snapshots");
}

/* tcmalloc and jemalloc give a stack the mean size of its objects. */
TEST(a_changing_mean_size_is_one_stack) {
    write_snapshot("counts", 0, (int64_t[STACKS]){1000}, 64, 0);
    write_snapshot("counts", 1, (int64_t[STACKS]){1500}, 70, 0);
    assert_string_equal(counted("--since +1m"), "f0 500\n");
}

TEST(any_range_gives_back_what_happened_in_it) {
    enum { SNAPSHOTS = 8 };
    for (uint64_t round = 1; round <= 12; round++) {
        uint64_t seed = round;
        const int since = (int)(random_next(&seed) % SNAPSHOTS);
        const int until = since + 1 + (int)(random_next(&seed) % SNAPSHOTS);
        int64_t counts[STACKS] = {0};
        int64_t sums[STACKS] = {0};
        for (int minute = 0, age = 0; minute < SNAPSHOTS; minute++, age++) {
            if (age > 2 && random_next(&seed) % 2) {
                memset(counts, 0, sizeof counts);
                age = 0;
            }
            for (int i = 0; i < STACKS; i++) {
                const int64_t added = 100 + (int64_t)(random_next(&seed) % 100);
                counts[i] += added;
                sums[i] += minute >= since && minute < until ? added : 0;
            }
            write_counts(minute, counts);
        }
        assert_string_equal(
            counted(keep(string_format("--since +%dm --until +%dm", since, until))),
            keep(string_format("f0 %" PRId64 "\nf1 %" PRId64 "\nf2 %" PRId64 "\nf3 %" PRId64 "\n",
                               sums[0], sums[1], sums[2], sums[3])));
    }
}

TEST(headings_and_info_say_what_is_counted) {
    assert_contains(shell_ok("profview top series/mutex"),
                    "from process start to snapshot 6, 1 restart\n");
    assert_contains(shell_ok("profview top series/mutex/a* --series --since +1ms --until -1ms"),
                    "from snapshot 1 to 3 of 4\n");
    assert_contains(shell_ok("profview info series/heap"),
                    "start again at snapshot 7, series/heap/c1.pprof");
    assert_string_equal(
        shell_ok(
            "profview info series/heap --format json | jq -c '[.restarts, .types[1, 3].kind]'"),
        "[2,\"cumulative\",\"level\"]\n");
}

TEST(a_saved_series_keeps_its_counts_whatever_type_is_shown) {
    shell_ok("profview convert series/heap/a* --series -o $SCRATCH/all.pprof && profview convert "
             "series/heap/a* --series --since +1ms -o $SCRATCH/late.pprof");
    assert_int_equal(total_of("$SCRATCH/all.pprof", "--type alloc_space"), recorded("heap/a4"));
    assert_int_equal(total_of("$SCRATCH/all.pprof", ""), total_of("series/heap/a4.pprof", ""));
    assert_int_equal(total_of("$SCRATCH/late.pprof", "--type alloc_space"),
                     recorded("heap/a4") - recorded("heap/a1"));
    assert_string_equal(
        shell_ok("profview info $SCRATCH/late.pprof --format json | jq -r .types[1].kind"),
        "delta\n");
}

TEST(a_rate_needs_a_known_start) {
    for (int minute = 0; minute < 4; minute++)
        write_counts(minute, (int64_t[STACKS]){90000 + 600 * minute});
    static const char diff[] = "profview diff $SCRATCH/counts $SCRATCH/counts --scale rate";
    assert_refused(shell("%s", diff), "--since +1ms");
    assert_contains(shell_ok("%s --since +1ms", diff), "10B/s");
}

TEST(the_viewer_steps_through_differences) {
    write_counts(0, (int64_t[STACKS]){900});
    write_counts(1, (int64_t[STACKS]){910});
    write_counts(2, (int64_t[STACKS]){940});
    screen_open(100, 20, "$SCRATCH/counts");
    assert_contains(screen_text(), "all 940B");
    assert_contains(screen_keys("["), "all 30B");
    assert_contains(screen_keys("["), "all 10B");
    assert_contains(screen_keys("6g"), "first snapshot (900B) not drawn");
    assert_contains(screen_text(), "alloc_space 10B");
    assert_contains(shell_ok("profview growth $SCRATCH/counts --format tsv"),
                    "f0\tfunction\t20\t1\t10\t30\t");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_process_counts_for_its_last_snapshot),
        cmocka_unit_test(named_files_windows_and_test_runs_are_added),
        cmocka_unit_test(profiles_appended_to_a_file_are_a_series_of_their_own),
        cmocka_unit_test(a_dip_or_a_missing_small_stack_is_no_restart),
        cmocka_unit_test(a_restart_shows_in_one_stack_though_the_total_rose),
        cmocka_unit_test(a_changing_mean_size_is_one_stack),
        cmocka_unit_test(any_range_gives_back_what_happened_in_it),
        cmocka_unit_test(headings_and_info_say_what_is_counted),
        cmocka_unit_test(a_saved_series_keeps_its_counts_whatever_type_is_shown),
        cmocka_unit_test(a_rate_needs_a_known_start),
        cmocka_unit_test(the_viewer_steps_through_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
