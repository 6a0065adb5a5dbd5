/* Large inputs are read on every core, and give the same bytes for any number of threads. Expected
 * sums are awk's, which writes the inputs. */
#include "tests/support/harness.h"

/* Seeded stacks of up to 24 frames that share their beginnings, each given to `emit`. */
#define STACKS(count)                                                                              \
    "function draw(n) { seed = seed * 16807 %% 2147483647; return seed %% n } "                    \
    "BEGIN { seed = 7; for (i = 1; i <= " #count "; i++) { depth = 1 + draw(24); id = 0; "         \
    "for (d = 1; d <= depth; d++) frame[d] = id = (id * 7 + draw(d < 6 ? 2 : 5)) %% 997; emit() "  \
    "} } "

/* Saving as pprof keeps the order of samples, frames and labels, so it shows any difference. */
static void assert_same_for_any_threads(const char *input) {
    shell_ok("cd $SCRATCH; for n in 1 2 5; do profview convert %s --threads $n --to pprof "
             ">saved.$n 2>said.$n && cmp saved.1 saved.$n && cmp said.1 said.$n || exit 1; done",
             input);
}

/* The self weight of every function, from "NAME WEIGHT" lines and from the profile. */
static void assert_selves(const char *input, const char *type) {
    assert_string_equal(
        shell_ok("cd $SCRATCH; profview top %s --type %s -n 0 --format json | jq -r '.rows[] | "
                 "select(.flat > 0) | \"\\(.name) \\(.flat)\"' | sort",
                 input, type),
        shell_ok("awk '{ sum[$1] += $2 } END { for (f in sum) print f, sum[f] }' $SCRATCH/selves | "
                 "sort"));
}

static void write_folded(void) {
    shell_ok("cd $SCRATCH; awk '" STACKS(
        30000) "function emit() { text = \"main\"; "
               "for (d = 1; d <= depth; d++) text = text \";\" (frame[d] %% 9 ? \"f\" frame[d] : "
               "\"[u8; \" frame[d] \"]::get\"); text = text \";leaf\" id; "
               "if (i %% 1000 == 0) print \"no weight\"; "
               "if (i %% 777 == 0) printf \"\\\"%%s\\\" %%d\\r\\n\", text, i %% 900 + 1; "
               "else print text, i %% 900 + 1; print \"leaf\" id, i %% 900 + 1 >\"selves\" }' "
               ">stacks");
}

TEST(folded_stacks_in_any_order) {
    write_folded();
    shell_ok("cd $SCRATCH; LC_ALL=C sort stacks >sorted");
    assert_selves("stacks", "weight");
    assert_same_for_any_threads("stacks");
    assert_contains(shell_ok("cat $SCRATCH/said.5"), "skipped 30 lines: line 1000: no weight");
    assert_same_for_any_threads("sorted");
    assert_string_equal(shell_ok("profview convert $SCRATCH/sorted --to folded | sort"),
                        shell_ok("profview convert $SCRATCH/stacks --to folded | sort"));
}

static void write_perf_text(void) {
    shell_ok("cd $SCRATCH; awk '" STACKS(
        9000) "function emit() { "
              "printf \"app %%d/%%d %%d.%%06d: 1000 cpu-clock:\\n\", 7, 7 + i %% 3, 50 + i / 100, "
              "i; "
              "base = 4096 * (1 + int(i / 700)); " /* known functions come at new addresses */
              "if (i %% 5 == 0) printf \"\\t%%x inner (inlined)\\n\", base + id; "
              "for (d = depth; d; d--) printf \"\\t%%x f%%d+0x4 (/bin/app)\\n\", base + frame[d], "
              "frame[d]; "
              "print \"\\t400 main+0x4 (/bin/app)\\n\"; if (i %% 2000 == 0) print \"\\tjunk\\n\"; "
              "print i %% 5 ? \"f\" id : \"inner\", 1 >\"selves\" }' >script");
}

TEST(the_text_of_perf) {
    write_perf_text();
    assert_selves("script", "samples");
    assert_same_for_any_threads("script");
    assert_contains(shell_ok("cat $SCRATCH/said.5"),
                    shell_ok("awk '/junk/ { printf \"skipped 4 lines: line %%d:\", NR; exit }' "
                             "$SCRATCH/script"));
}

TEST(pprof_with_a_time_in_every_sample) {
    write_perf_text();
    shell_ok("cd $SCRATCH; profview convert script --force -o timed.pb");
    assert_selves("timed.pb", "samples");
    assert_same_for_any_threads("timed.pb");
    const char *part = "--since +10s --until +25.5s --group-by tid --to folded | sort";
    assert_string_equal(shell_ok("profview convert $SCRATCH/timed.pb %s", part),
                        shell_ok("profview convert $SCRATCH/script %s", part));
}

TEST(the_first_fault_is_the_one_reported) {
    write_folded();
    shell_ok("cd $SCRATCH; sed -e '20001s/.*/a;b 9223372036854775807/' -e '20009s/.*/a;b 1,5/' "
             "stacks >faulty");
    for (int threads = 1; threads <= 3; threads++)
        assert_refused(shell("profview top $SCRATCH/faulty --threads %d", threads),
                       "line 20001: overflow");
}

TEST(recordings_and_folders) {
    shell_ok("cp perf_data/graph.data $SCRATCH; mkdir $SCRATCH/runs; for i in $(seq 30); do "
             "echo \"main;f$((i * 7 %% 11));g$i $i\" >$SCRATCH/runs/$i; done; "
             "cp shop.heap.pprof $SCRATCH/runs/0; : >$SCRATCH/runs/12b; "
             "head -c 90 shop.cpu.pprof >$SCRATCH/runs/20b");
    assert_same_for_any_threads("graph.data");
    assert_same_for_any_threads("runs --merge");
    assert_contains(shell_ok("profview top $SCRATCH/runs --merge --threads 5"), "weight 465");
    assert_same_for_any_threads("runs/[1-9] runs/2?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_stacks_in_any_order),
        cmocka_unit_test(the_text_of_perf),
        cmocka_unit_test(pprof_with_a_time_in_every_sample),
        cmocka_unit_test(the_first_fault_is_the_one_reported),
        cmocka_unit_test(recordings_and_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
