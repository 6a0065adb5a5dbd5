/* How files, folders and a shell's globs become the runs of two sides. */
#include "tests/support/harness.h"

#define SIDES " --format json | jq -cj '[.base_runs, .new_runs, .base_total, .new_total]'"

static int write_runs(__attribute__((unused)) void **state) {
    return shell("cp shop.heap.pprof $SCRATCH && cd $SCRATCH && mkdir old new && "
                 "for n in 1 2 3; do echo \"main;work ${n}0\" | tee old/$n.folded >old$n.folded; "
                 "done && for n in 1 2; do echo \"main;work ${n}00\" | tee new/$n.folded "
                 ">new$n.folded; done && touch work")
        .status;
}

static const char *sides(const char *arguments) {
    return shell_ok("cd $SCRATCH && profview %s" SIDES, arguments);
}

TEST(each_file_is_a_run) {
    static const char *const lines[] = {
        "diff old new",
        "old/ new/",
        "diff --base old --new new",
        "diff --base old*.folded --new new*.folded",
        "diff --new new*.folded --base=old1.folded old[23].folded",
        "diff new*.folded --base old*.folded",
        "diff --base old*.folded new*.folded",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_string_equal(sides(lines[i]), "[3,2,20,150]");
}

TEST(inputs_without_a_flag_are_still_the_other_side) {
    assert_string_equal(sides("diff --base old1.folded old2.folded old3.folded"), "[1,2,10,25]");
    assert_refused(shell("cd $SCRATCH && profview diff old2.folded --base old1.folded --new new"),
                   "on neither side");
}

TEST(merge_and_series_apply_to_each_side) {
    assert_string_equal(sides("diff old new --merge"), "[1,1,60,300]");
    assert_string_equal(sides("diff old new --series"), "[1,1,60,300]");
    assert_string_equal(sides("diff --base old*.folded --new new --merge"), "[1,1,60,300]");
}

TEST(snapshots_stay_a_series_and_memprofiles_are_runs) {
    shell_ok("mkdir $SCRATCH/{heap,mem} && cp benchmarks/*.mem.pprof $SCRATCH/mem && "
             "for n in 1 2; do cp shop.heap.pprof $SCRATCH/heap/$n; done");
    assert_contains(sides("diff heap heap"), "[1,1,");
    assert_contains(sides("diff mem mem"), "[3,3,");
}

TEST(strays_in_a_folder_are_skipped) {
    const struct outcome outcome =
        shell("cd $SCRATCH && cp -r old mixed && cp shop.heap.pprof mixed/0.pprof && "
              "touch mixed/errors.log && profview diff mixed new" SIDES);
    assert_string_equal(outcome.out, "[3,2,20,150]");
    assert_contains(outcome.err, "skipped mixed/0.pprof");
    assert_refused(shell("cd $SCRATCH && profview diff mixed new --strict"), "mixed/0.pprof");
}

/* "work" is a file too. */
TEST(a_pattern_is_never_a_run) {
    static const char *const lines[] = {
        "--base old*.folded $p --new new*.folded",
        "--base old*.folded --new new*.folded $p",
        "--base old1.folded $p old[23].folded --new new*.folded",
        "new*.folded --base old*.folded $p",
    };
    shell_ok("cd $SCRATCH && mkdir lines && cd lines && touch work && for f in ../*.folded; do "
             "sed 's/work/work (a.py:3)/' $f >${f#../}; done");
    const char *expected =
        shell_ok("cd $SCRATCH/lines && profview source work --base old1.folded --base old2.folded "
                 "--base old3.folded --new new1.folded --new new2.folded --format json");
    for (size_t i = 0; i < 2 * COUNT_OF(lines); i++)
        assert_string_equal(
            shell_ok("cd $SCRATCH/lines && p=%s && profview source %s --format json",
                     i % 2 ? "work" : "wor.", lines[i / 2]),
            expected);
}

TEST(folded_stacks_hold_the_mean_run) {
    assert_string_equal(shell_ok("cd $SCRATCH && profview convert --base old1.folded old1.folded "
                                 "old3.folded --new new --to folded"),
                        "main;work 16.667 150\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_is_a_run),
        cmocka_unit_test(inputs_without_a_flag_are_still_the_other_side),
        cmocka_unit_test(merge_and_series_apply_to_each_side),
        cmocka_unit_test(snapshots_stay_a_series_and_memprofiles_are_runs),
        cmocka_unit_test(strays_in_a_folder_are_skipped),
        cmocka_unit_test(a_pattern_is_never_a_run),
        cmocka_unit_test(folded_stacks_hold_the_mean_run),
    };
    return cmocka_run_group_tests(tests, write_runs, NULL);
}
