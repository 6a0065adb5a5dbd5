/* `profview diff`. Expected values come from arithmetic, or from pprof for the real profiles. */
#include "tests/support/harness.h"

#define REAL "cd diff && profview diff "
#define CULPRITS "[.culprits[].name] | join(\" \")"
#define SIGNIFICANT "[.rows[] | select(.significant) | .name] | sort | join(\" \")"
#define PAIRINGS "[.pairings[] | .alias + \">\" + .name] | sort | join(\" \")"
#define ROW(name) ".rows[] | select(.name == \"" name "\") | "
#define VALUES "[.base_flat, .new_flat, .base_cum, .new_cum]"
/* Code that does not change. */
#define STEADY "main;x 1000\nmain;y 1000\nmain;z 1000\nmain;w 1000\n"

static struct outcome diff(const char *base, const char *new, const char *rest) {
    scratch_file("a", span_of(base));
    scratch_file("b", span_of(new));
    return shell("cd $SCRATCH && profview diff a b %s", rest);
}

/* Puts a jq program to the JSON of two folded profiles whose weights count samples. */
static const char *ask(const char *base, const char *new, const char *flags, const char *program) {
    const struct outcome outcome =
        diff(base, new,
             keep(string_format("--unit samples %s --format json | jq -cj '%s'", flags, program)));
    assert_int_equal(outcome.status, 0);
    return outcome.out;
}

static const char *ask_real(const char *arguments, const char *program) {
    return shell_ok(REAL "%s --format json | jq -cj '%s'", arguments, program);
}

TEST(both_sides_have_pprofs_numbers) {
    for (int side = 0; side < 2; side++)
        shell_ok(REAL "before.pprof after.pprof --exact-names --format tsv | "
                      "awk -F'\\t' -v OFS='\\t' 'NR > 1 && $%d { print $1, $%d, $%d }' | "
                      "LC_ALL=C sort | cmp - %s.top.tsv",
                 4 + side, 2 + side, 4 + side, side ? "after" : "before");
}

TEST(a_real_rerun_flags_nothing) {
    static const char *const pairs[] = {"before.pprof rerun.pprof", "rerun.pprof before.pprof",
                                        "before.pprof rerun.pprof --scale share",
                                        "before.pprof rerun.pprof --scale rate"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_string_equal(
            ask_real(pairs[i], "[.culprits, .pairings, ([.rows[].significant] | unique)]"),
            "[[],[],[false]]");
        assert_contains(shell_ok(REAL "%s --fail-above 0", pairs[i]), "No function changed");
    }
}

TEST(a_real_regression_is_the_first_culprit) {
    static const char *const pairs[] = {
        "before.pprof after.pprof",
        "before.pprof renamed.pprof",
        "before.pprof renamed.pprof --exact-names",
        "before.pprof renamed.pprof --scale share",
        "before.pprof renamed.pprof --scale rate",
        "after.pprof rerun.pprof",
        "--base before.pprof --base rerun.pprof --new after.pprof --new renamed.pprof"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(ask_real(pairs[i], ".culprits[0].name"), "main.validateCoupon");
    assert_string_equal(ask_real(pairs[1], PAIRINGS), "main.priceOrder>main.computeQuote");
    assert_string_equal(
        ask_real(pairs[1], ".culprits[0] | .path[-3:] + [.callee] | join(\" \")"),
        "main.handleOrder main.computeQuote main.validateCoupon regexp.MustCompile");
    assert_lacks(ask_real(pairs[0], ".warnings"), "common cause");
}

TEST(text_answers_first_and_fits) {
    const char *head = shell_ok(REAL "before.pprof renamed.pprof | sed -n 1,4p");
    assert_true(span_starts_with(span_of(head), "Slower by "));
    assert_contains(
        head, "), because of main.validateCoupon and garbage collection.\ncpu grew from 6.56s to "
              "14.4s (+7.82s, 2.19x)");
    assert_contains(head, "\n\n1. main.validateCoupon\n");
    assert_string_equal(
        shell_ok(REAL "before.pprof renamed.pprof -n 0 --scale rate | awk 'length > 100'"), "");
}

TEST(the_gate_holds_growth_to_the_base_total) {
    const struct outcome real = shell(REAL "before.pprof renamed.pprof --fail-above 5");
    assert_int_equal(real.status, 1);
    assert_contains(real.err, "failed: main.validateCoupon grew");
    assert_int_equal(shell(REAL "after.pprof before.pprof --fail-above 5").status, 0);
    /* What cannot be tested counts. */
    assert_int_equal(diff("m;a 50\nm;b 50\n", "m;a 55\nm;b 50\n", "--fail-above 5").status, 0);
    assert_int_equal(diff("m;a 50\nm;b 50\n", "m;a 56\nm;b 50\n", "--fail-above 5").status, 1);
    assert_int_equal(
        diff("m;a 50\nm;b 50\n", "m;a 56\nm;b 50\n", "--fail-above 5 --unit samples").status, 0);
    assert_contains(diff("m;a 50\nm;b 50\n", "m;a 54\nm;b 54\n", "--fail-above 5").err,
                    "m grew: its total");
    assert_int_equal(
        diff("m;a 5\nm;b 5\n", "m;a 50\nm;b 50\n", "--fail-above 5 --scale share").status, 0);
    assert_refused(diff("a 1\n", "a 1\n", "--fail-above much"), "takes a percentage");
}

TEST(sides_stay_apart_in_one_union) {
    const char *base = "main;parent;a 100\nmain;old;deep 40\n";
    const char *new = "main;parent;a 300\nmain;fresh 7\n";
    assert_string_equal(ask(base, new, "", ROW("parent") VALUES), "[0,0,100,300]");
    assert_string_equal(ask(base, new, "", ROW("old") VALUES), "[0,0,40,0]");
    assert_string_equal(ask(base, base, "", "[.base_total, .new_total, .culprits]"),
                        "[140,140,[]]");
    assert_string_equal(ask(base, new, "--focus parent", "[.base_total, .new_filtered_total]"),
                        "[140,300]");
    const char *text = diff(base, new, "| tr -s ' '").out;
    assert_contains(text, "100 300 +200 3.00x parent\n");
    assert_contains(text, "-40 gone old\n");
    assert_contains(text, "+7 new fresh\n");
}

TEST(weights_that_are_not_counts_are_not_tested) {
    const struct outcome outcome =
        diff("a 10\n", "a 99\n", "--format json | jq -c '[.rows[].significant]'");
    assert_string_equal(outcome.out, "[null]\n");
    assert_contains(outcome.err, "no test for noise was possible");
    assert_string_equal(ask("a 900\nb -5\n", "a 9\n", "", "[.rows[].significant]"), "[null,null]");
}

TEST(a_period_keeps_the_counts_of_two_columns) {
    const char *rows = shell_ok(
        "printf 'm;a 1000 1000\\nm;b 1000 3000\\n' | profview diff --period 1ms --format tsv -");
    assert_contains(rows, "b\t1000000000\t3000000000\t1000000000\t3000000000\ttrue\t");
    assert_contains(rows, "a\t1000000000\t1000000000\t1000000000\t1000000000\tfalse\t");
}

TEST(an_empty_side_gives_no_nan) {
    const struct outcome outcome = diff("a 0\n", "a 1\n", "--scale share --fail-above 5");
    assert_int_equal(outcome.status, 2);
    assert_lacks(outcome.out, "nan");
    assert_lacks(outcome.out, "inf");
    assert_contains(outcome.err, "the base side is empty");
}

TEST(scales_divide_by_duration_or_total) {
    const char *base = "m;a 9000\nm;b 27000\n";
    const char *new = "m;a 150000\nm;b 150000\n";
    assert_string_equal(ask(base, new, "--scale share", ROW("a") "[.new_flat, .flat_change]"),
                        "[150000,0.25]");
    assert_contains(ask(base, new, "", ".warnings"), "the totals differ");
    assert_refused(diff(base, new, "--scale rate"), "a records no duration");
    /* pprof gives 5.19s in 14.9s and 40ms in 6.75s. */
    assert_string_equal(ask_real("before.pprof after.pprof --scale rate",
                                 ROW("main.validateCoupon") ".cum_change / 1e7 | round"),
                        "34");
}

TEST(a_common_change_of_speed_is_noise_up_to_a_point) {
    const char *slower = "main;x 1200\nmain;y 1200\nmain;z 1200\nmain;w 1200\n";
    assert_string_equal(ask(STEADY, slower, "", SIGNIFICANT), "");
    assert_contains(ask(STEADY, slower, "", ".warnings"), "up to 1.20x counts as noise");
    assert_string_equal(ask(STEADY, STEADY STEADY, "", SIGNIFICANT), "main w x y z");
    assert_contains(ask(STEADY, STEADY STEADY, "", ".warnings"),
                    "(2.00x); look for a common cause");
    /* Neither one dominant function nor a filter passes for the machine's speed. */
    assert_string_equal(ask(STEADY "main;big 90000\n", STEADY "main;big 108000\n", "", CULPRITS),
                        "big");
    assert_string_equal(ask(STEADY "f;a 5000\nf;b 5000\nf;c 5000\n",
                            STEADY "f;a 6000\nf;b 6000\nf;c 6000\n", "--focus ^f$", CULPRITS),
                        "f");
}

TEST(several_runs_are_held_to_their_spread) {
    static const int wild[] = {1000, 3000, 2000, 1500, 3500, 2500};
    static const int calm[] = {1000, 1010, 991, 1500, 1490, 1510};
    for (size_t i = 0; i < COUNT_OF(wild); i++)
        shell_ok("printf 'wild %d\\ncalm %d\\nx 500\\ny 500\\n' >$SCRATCH/run%zu", wild[i], calm[i],
                 i);
    static const char run[] = "cd $SCRATCH && profview diff --base=run{0,1,2} --new=run{3,4,5}";
    assert_string_equal(shell_ok("%s --unit samples --format json | jq -j '" SIGNIFICANT "'", run),
                        "calm");
    assert_string_equal(shell_ok("%s --unit bytes --format json | jq -j '" SIGNIFICANT "'", run),
                        "calm");
    assert_string_equal(shell_ok("%s --format json | jq -cj '" ROW("wild") VALUES "'", run),
                        "[2000,2500,2000,2500]");
}

TEST(culprits_are_where_a_change_starts) {
    static const struct {
        const char *base, *new, *culprits;
    } cases[] = {
        /* Not the ancestors, and two causes are two culprits. */
        {"main;a;b;c 500\nmain;a;d 500\n", "main;a;b;c 2000\nmain;a;d 1200\n", "c d"},
        /* The caller of a library, or of a helper that its other callers do not find slower. */
        {"main;a;runtime.mallocgc 200\n", "main;a;runtime.mallocgc 900\n", "a"},
        {"main;a;spin 500\nmain;b;spin 500\n", "main;a;spin 1500\nmain;b;spin 500\n", "a"},
        /* The helper or the library, when all its callers do. */
        {"main;a;spin 500\nmain;b;spin 500\n", "main;a;spin 1500\nmain;b;spin 1500\n", "spin"},
        {"main;a;memcpy 300\nmain;b;memcpy 300\nmain;c;memcpy 300\n",
         "main;a;memcpy 900\nmain;b;memcpy 900\nmain;c;memcpy 900\n", "memcpy"},
        /* A loop that runs more often. */
        {"main;loop;a 300\nmain;loop;b;c 400\n", "main;loop;a 900\nmain;loop;b;c 1200\n", "loop"},
        /* The program's own code, called back by a library. */
        {"main;a;sort.Slice;less 300\n", "main;a;sort.Slice;less 1300\n", "less"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(ask(keep(string_format(STEADY "%s", cases[i].base)),
                                keep(string_format(STEADY "%s", cases[i].new)), "", CULPRITS),
                            cases[i].culprits);
}

TEST(renames_pair_only_on_evidence) {
    static const struct {
        const char *base, *new, *pairings;
    } cases[] = {
        {"main;load;parse 500\n", "main;fetch;parse 1500\n", "load>fetch"},
        {"main;a;k 99\nmain;a;b;c 500\n", "main;p;k 99\nmain;p;q;c 500\n", "a>p b>q"},
        {"main;sum_items 500\n", "main;add_items 510\n", "sum_items>add_items"},
        {"main;compress 500\n", "main;encrypt 500\n", ""},
        {"main;load;x 500\n", "main;fetch;y 500\n", ""},
        {"main;x;load;parse 500\n", "main;y;fetch;parse 500\n", ""},
        {"main;load;parse 500\n", "main;b;parse 500\nmain;c;parse 500\n", ""},
        {"main;load;parse 1\n", "main;fetch;parse 1\n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(ask(keep(string_format(STEADY "%s", cases[i].base)),
                                keep(string_format(STEADY "%s", cases[i].new)), "", PAIRINGS),
                            cases[i].pairings);
    assert_string_equal(ask(cases[0].base, cases[0].new, "", ROW("fetch") VALUES),
                        "[0,0,500,1500]");
    assert_string_equal(ask(cases[0].base, cases[0].new, "--exact-names", PAIRINGS), "");
}

TEST(generated_names_line_up_and_are_listed) {
    const char *base =
        "A$$Lambda$1/11.run 10\nF[go.shape.int] 1\nF[go.shape.uint] 2\n0x1000 3\n0x2000 4\n";
    const char *new =
        "A$$Lambda$7/93.run 12\nF[go.shape.int] 1\nF[go.shape.uint] 2\n0x1000 3\n0x3000 4\n";
    assert_string_equal(ask(base, new, "", "[.rows[].name] | sort | join(\" \")"),
                        "0x* 0x1000 A$$Lambda.run F[...]");
    assert_string_equal(
        ask(base, new, "", PAIRINGS),
        "0x2000>0x* 0x3000>0x* A$$Lambda$1/11.run>A$$Lambda.run A$$Lambda$7/93.run>A$$Lambda.run");
    assert_string_equal(ask(base, new, "", ROW("A$$Lambda.run") VALUES), "[10,12,10,12]");
    assert_string_equal(ask(base, new, "--exact-names", ".rows | length"), "7");
}

TEST(sides_come_from_columns_labels_or_other_formats) {
    scratch_file("pair", SPAN("m;load;parse 100 0\nm;fetch;parse 0 300\nm;b 5 5\n"));
    assert_string_equal(
        shell_ok("profview diff $SCRATCH/pair --format json | jq -cj '" ROW("fetch") VALUES "'"),
        "[0,0,100,300]");
    /* From pprof -tags. */
    assert_string_equal(ask_real("before.pprof --base-where tenant=globex --new-where tenant=acme",
                                 "[.base_total, .new_total]"),
                        "[1980000000,4270000000]");
    const struct outcome mixed =
        shell("profview convert diff/before.pprof --type samples --to folded >$SCRATCH/f && "
              "profview diff $SCRATCH/f diff/after.pprof --format json | jq -cj '[.type, "
              ".base_total, .new_total]'");
    assert_string_equal(mixed.out, "[\"samples\",656,1409]");
    assert_contains(mixed.err, "base side's weights have no unit");
    assert_refused(shell(REAL "before.pprof"), "diff needs two sides");
}

TEST(types_pair_by_unit_or_are_explained) {
    shell_ok("cd $SCRATCH && echo 'main 1.5' >w && profview convert w --unit s -o s.pprof && "
             "profview convert w --unit kB -o kB.pprof");
    assert_string_equal(
        ask_real("$SCRATCH/s.pprof before.pprof", "[.unit, .base_total, .new_total]"),
        "[\"nanoseconds\",1500000000,6560000000]");
    const struct outcome outcome = shell(REAL "$SCRATCH/kB.pprof before.pprof");
    assert_refused(outcome, "before.pprof has samples (count), cpu (nanoseconds)");
    assert_contains(outcome.err, "--base-type and --new-type");
    assert_refused(shell(REAL "before.pprof after.pprof --base-type cpu --new-type samples"),
                   "cannot be compared");
    assert_string_equal(ask_real("before.pprof after.pprof --new-type samples", ".base_total"),
                        "656");
}

TEST(groups_add_up) {
    assert_string_equal(
        ask_real("before.pprof after.pprof --group-by tenant",
                 "[([.rows[].group] | unique), ([.rows[].new_flat] | add) == .new_total]"),
        "[[\"tenant=(none)\",\"tenant=acme\",\"tenant=globex\"],true]");
}

TEST(names_stay_text) {
    const char *base = "a|b`<img>\x1b[2J 1\n";
    const char *new = "a|b`<img>\x1b[2J 9\n";
    assert_lacks(diff(base, new, "--fail-above 1 2>&1").out, "\x1b");
    assert_contains(diff(base, new, "--format markdown").out,
                    "| `` a\\|b`<img>\\x1b[2J `` | 1 | 9 | +8 | 9.00x |");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_sides_have_pprofs_numbers),
        cmocka_unit_test(a_real_rerun_flags_nothing),
        cmocka_unit_test(a_real_regression_is_the_first_culprit),
        cmocka_unit_test(text_answers_first_and_fits),
        cmocka_unit_test(the_gate_holds_growth_to_the_base_total),
        cmocka_unit_test(sides_stay_apart_in_one_union),
        cmocka_unit_test(weights_that_are_not_counts_are_not_tested),
        cmocka_unit_test(a_period_keeps_the_counts_of_two_columns),
        cmocka_unit_test(an_empty_side_gives_no_nan),
        cmocka_unit_test(scales_divide_by_duration_or_total),
        cmocka_unit_test(a_common_change_of_speed_is_noise_up_to_a_point),
        cmocka_unit_test(several_runs_are_held_to_their_spread),
        cmocka_unit_test(culprits_are_where_a_change_starts),
        cmocka_unit_test(renames_pair_only_on_evidence),
        cmocka_unit_test(generated_names_line_up_and_are_listed),
        cmocka_unit_test(sides_come_from_columns_labels_or_other_formats),
        cmocka_unit_test(types_pair_by_unit_or_are_explained),
        cmocka_unit_test(groups_add_up),
        cmocka_unit_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
