/* The verdict, and that nothing else says otherwise. Expected values come from arithmetic. */
#include "tests/support/constructed.h"

#include "query/compare/gate.h"
#include "query/compare/verdict_text.h"

#include <math.h>
#include <stdio.h>

#define STEADY "main;x 1000\nmain;y 1000\nmain;z 1000\nmain;w 1000\n"

static struct outcome diff(const char *base, const char *new, const char *rest) {
    return shell("profview diff --unit samples %s %s %s", text_file(base), text_file(new), rest);
}

static const char *ask(const char *base, const char *new, const char *program) {
    return diff(base, new, keep(string_format("--format json | jq -cj '%s'", program))).out;
}

TEST(the_first_line_says_which_way_how_far_and_why) {
    static const char *const cases[][3] = {
        /* 1,000 of 5,000, give or take 1.96 times the root of 3,000, or on the far side of 11,000.
         */
        {STEADY "main;a 1000\n", STEADY "main;a 2000\n",
         "Slower by 20% (18% to 24%), because of a.\n"},
        {STEADY "main;a 1000\n", STEADY, "Faster by 20% (19% to 24%), because of a.\n"},
        {STEADY "main;a 1000\nmain;b 4000\n", STEADY "main;a 2000\nmain;b 1000\n",
         "Faster by 22% (20% to 25%), because of b, but slower in a.\n"},
        {STEADY "main;a 500\nmain;b 1500\n", STEADY "main;a 1500\nmain;b 500\n",
         "Slower by 17% of all (15% to 18%), because of a, though as much was saved in b.\n"},
        {STEADY, STEADY, "No change: 0% (-33% to +33%) is within noise.\n"},
        {"main;a 10\n", "main;a 20\n", "Cannot tell: +100% (-7.4% to +207%) is within noise.\n"},
        {STEADY, "main 0\n", "Cannot tell: the new side is empty.\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(diff(cases[i][0], cases[i][1], "| head -1").out, cases[i][2]);
    assert_contains(
        shell("profview diff --unit bytes %s %s", text_file("a 10\n"), text_file("a 15\n")).out,
        "Larger by 50%, because of a.\n");
}

TEST(the_smallest_visible_change_is_just_visible) {
    static const char base[] = "main;x 1000\nmain;y 1000\nmain;z 700\nmain;w 900\nmain;a 400\n";
    assert_contains(diff(base, base, "").out, "The smallest change that would show is ");
    const double least = 4000 * strtod(ask(base, base, ".smallest_in_one_function"), NULL);
    assert_string_equal(
        ask(base, keep(string_format("%smain;a %.0f\n", base, 1.1 * least)), ".verdict"), "slower");
    assert_string_equal(
        ask(base, keep(string_format("%smain;a %.0f\n", base, 0.9 * least)), ".verdict"),
        "no change");
}

TEST(a_gate_that_cannot_judge_never_passes) {
    const char *good = text_file(STEADY);
    const char *empty = text_file("");
    assert_refused(shell("profview diff %s %s --fail-above 5", good, empty), "");
    assert_refused(diff(STEADY, "main 0\n", "--fail-above 5"),
                   "cannot judge: the new side is empty");
    assert_refused(diff("main 0\n", STEADY, "--fail-above 5"),
                   "cannot judge: the base side is empty");
    assert_refused(shell("profview diff --base %s --new %s --new %s --fail-above 5", good, good,
                         text_file("main 0\n")),
                   "cannot judge: the run ");
    assert_refused(diff(STEADY, STEADY, "--focus mian --fail-above 5"), "the filters keep nothing");
    const char *benchmark = "testing.(*B).launch;testing.(*B).runN;rows.BenchmarkParse 500\n";
    assert_refused(diff(benchmark, benchmark, "--fail-above 5"), "give --ops");
    assert_int_equal(diff(STEADY, "main 0\n", "").status, 0);
}

#define CULPRITS "[.culprits[] | \"\\(.name) \\(.change)\"] | join(\", \")"
#define HELPERS "main;o;h1 900\nmain;o;h2 900\nmain;o;h3 900\nmain;f;k 800\n"
#define MARKING "runtime.gcBgMarkWorker;runtime.gcDrain;"

TEST(one_cause_is_one_culprit) {
    static const char *const cases[][3] = {
        /* A new function, and an old one, that lean on helpers which others use too. */
        {HELPERS, HELPERS "main;c 90\nmain;c;h1 60\nmain;c;h2 70\nmain;c;h3 80\n", "c 300"},
        {HELPERS, HELPERS "main;f;h1 300\nmain;f;h2 200\nmain;f;h3 100\n", "f 600"},
        {HELPERS "main;f;fmt.Sprintf 50\n",
         HELPERS "main;f;fmt.Sprintf 350\nmain;f;runtime.mallocgc 200\n", "f 500"},
        {"main;e;t;e;t;p 200\nmain;e;t;q 200\n", "main;e;t;e;t;p 800\nmain;e;t;q 200\n", "p 600"},
        /* Its only callees grow unequally, and so does its own loop. */
        {"main;f 500\nmain;f;g 300\nmain;f;h 300\n", "main;f 580\nmain;f;g 600\nmain;f;h 1200\n",
         "f 1280"},
        /* The collector's helpers and its assists are all one. */
        {MARKING "runtime.scanobject 100\n",
         MARKING "runtime.scanobject 400\n" MARKING
                 "runtime.findObject 200\nmain;x;runtime.mallocgc;runtime.gcAssistAlloc 100\n",
         "garbage collection 600"},
        /* On a busy machine, Go's samples land in the signal that preempts a function. */
        {"main;a 900\nmain;b 90\n",
         "main;a 600\nmain;a;runtime.asyncPreempt 300\nmain;b 60\nmain;b;runtime.asyncPreempt 30\n",
         ""},
        /* Code that was wrapped, inlined or extracted costs what it did. */
        {"main;a;b 900\n", "main;wrap;a;b 900\n", ""},
        {"main;a 300\nmain;a;b 600\n", "main;a 900\n", ""},
        {"main;a 900\n", "main;a 300\nmain;a;b 1100\n", "a 500"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *base = keep(string_format(STEADY "%s", cases[i][0]));
        const char *new = keep(string_format(STEADY "%s", cases[i][1]));
        assert_string_equal(ask(base, new, CULPRITS), cases[i][2]);
        assert_int_equal(diff(base, new, "--fail-above 1").status, *cases[i][2] != '\0');
    }
}

TEST(a_changed_helper_is_charged_to_the_call_that_has_its_change) {
    /* The helper is steady in sum, while the runs divide it unevenly between its callers. */
    const char *sides = "";
    for (int run = 1; run <= 3; run++)
        for (int added = 0; added <= 250; added += 250) {
            const char *stacks = keep(string_format(STEADY "main;f;h %d\nmain;g;h %d\n",
                                                    100 * run + added, 1400 - 100 * run));
            sides =
                keep(string_format("%s --%s %s", sides, added ? "new" : "base", text_file(stacks)));
        }
    assert_string_equal(
        shell("profview diff --unit samples %s --format json | jq -j '%s'", sides, CULPRITS).out,
        "f 250");
}

TEST(the_collector_points_to_whoever_allocates_more) {
    const char *base = STEADY MARKING "runtime.scanobject 100\nmain;x;runtime.mallocgc 300\n";
    const char *new = keep(
        string_format("%s" MARKING "runtime.scanobject 900\nmain;y;runtime.mallocgc 200\n", base));
    assert_string_equal(ask(base, new, ".culprits[0].allocator"), "y");
    assert_contains(diff(base, new, "").out, "more is allocated by y\n");
    const char *tuned = keep(string_format("%s" MARKING "runtime.scanobject 900\n", base));
    assert_string_equal(ask(base, tuned, ".culprits[0].allocator"), "null");
    /* 300 against 385 is 3.2 standard errors, and against 360 it is 2.3. */
    assert_string_equal(ask(base, keep(string_format("%smain;x;runtime.mallocgc 85\n", tuned)),
                            ".culprits | map(.allocator) | join(\",\")"),
                        "x");
    assert_string_equal(ask(base, keep(string_format("%smain;x;runtime.mallocgc 60\n", tuned)),
                            ".culprits[0].allocator"),
                        "null");
}

enum { STACKS = 24, DEPTH = 5, ROUNDS = 1500 };
static const char *const names[] = {
    "a", "b", "c", "d", "e", "f", "g", "fmt.Sprintf", "runtime.mallocgc", "runtime.gcDrain"};

struct program {
    uint8_t frames[STACKS][DEPTH], depths[STACKS];
    double weights[SIDE_COUNT][STACKS];
    bool has_counts;
};

static struct program draw_program(uint64_t *seed) {
    static const double factors[] = {0, 0.5, 0.9, 1.1, 1.5, 4};
    struct program program = {.has_counts = random_next(seed) % 4 != 0};
    const uint64_t size = 1 + (UINT64_C(1) << random_next(seed) % 12);
    const uint64_t rarity = 1 + random_next(seed) % 40;
    for (size_t i = 0; i < STACKS; i++) {
        program.depths[i] = (uint8_t)(random_next(seed) % (DEPTH + 1));
        for (size_t at = 0; at < DEPTH; at++)
            program.frames[i][at] = (uint8_t)(random_next(seed) % (at ? COUNT_OF(names) : 2));
        const enum side side = random_next(seed) % SIDE_COUNT;
        program.weights[side][i] = program.weights[!side][i] = (double)(random_next(seed) % size);
        if (random_next(seed) % rarity == 0)
            program.weights[side][i] *= factors[random_next(seed) % COUNT_OF(factors)];
    }
    return program;
}

static void add_run(struct run_set *run_set, const struct program *program, enum side side,
                    uint64_t *seed) {
    struct builder *builder = builder_new();
    builder_add_type(builder, "samples", "count");
    builder_set_counter(builder, 0, program->has_counts ? 0 : NO_TYPE);
    const double speed = 1 + (double)(random_next(seed) % 20) / 100;
    for (size_t i = 0; i < STACKS; i++) {
        uint32_t node = 0;
        for (size_t at = 0; at < program->depths[i]; at++)
            node = builder_add_child(
                builder, node,
                builder_add_frame(builder,
                                  (struct frame){.name = builder_add_text(
                                                     builder, names[program->frames[i][at]])}));
        const double mean = program->weights[side][i] * speed;
        const int64_t value =
            llround(fmax(mean + sqrt(mean) * ((double)(random_next(seed) % 7) - 3) / 2, 0));
        struct error error;
        assert_true(builder_add_sample(builder, node, 0, NO_TIME, &value, &error));
    }
    const struct indexed_profile *indexed = indexed_profile_new(builder);
    run_set_add(run_set, indexed, side, NULL);
    indexed_profile_release(indexed);
}

static void check_gate(const struct verdict *verdict, const char *headline) {
    struct buffer why = {0};
    const enum gate_result strict = gate_judge(verdict, 0, &why);
    const bool says_slower =
        strstr(headline, "Slower") == headline || strstr(headline, "but slower");
    assert_int_equal(strict == GATE_CANNOT_JUDGE, verdict->obstacle != NULL);
    assert_int_equal(strict == GATE_FAILED, says_slower);
    if (verdict->kind == VERDICT_SLOWER && !verdict->is_offset)
        assert_int_equal(gate_judge(verdict, 99 * verdict->estimate.change, &why), GATE_FAILED);
    assert_true(says_slower || gate_judge(verdict, 5, &why) != GATE_FAILED);
    buffer_release(&why);
}

static void check_table(const struct verdict *verdict, const char *headline) {
    const struct comparison *comparison = verdict->comparison;
    int64_t charged[SIDE_COUNT] = {0};
    for (size_t i = 0; i < verdict->culprits.count; i++) {
        const struct culprit *culprit = &verdict->culprits.items[i];
        const struct changed_row *row = comparison_find(comparison, culprit->row);
        assert_true(change_stands_out(&culprit->change));
        /* Its total may go the other way, through another culprit. */
        if (change_amount(&row->costs[COST_TOTAL]) * change_amount(&culprit->change) > 0)
            assert_true(change_stands_out(&row->costs[COST_TOTAL]));
        assert_int_equal(VECTOR_LAST(culprit->path), culprit->row);
        for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
            assert_true((charged[side] += culprit->change.raw[side]) <= comparison->kept.raw[side]);
    }
    assert_true(verdict_found_change(verdict) || !verdict->culprits.count);
    if (verdict->obstacle || !comparison->noise.is_testable)
        return;
    const struct estimate estimate = verdict->estimate;
    const enum trend colour = change_trend(&comparison->kept);
    assert_true(estimate.low <= estimate.change && estimate.change <= estimate.high);
    if (verdict->kind == VERDICT_SLOWER)
        assert_true(estimate.low >= 0 && estimate.change > 0 && colour != TREND_SHRANK);
    else if (verdict->kind == VERDICT_FASTER)
        assert_true(estimate.high <= 0 && estimate.change < 0 && colour != TREND_GREW);
    else
        assert_true(estimate.low <= 0 && estimate.high >= 0 && colour <= TREND_NOISE &&
                    !verdict->culprits.count &&
                    (!comparison->significant_count || strstr(headline, "moved")));
}

TEST(headline_culprits_table_colours_and_gate_agree) {
    uint64_t seed = 14;
    unsigned seen[VERDICT_UNKNOWN + 1] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        const struct program program = draw_program(&seed);
        struct run_set run_set = {0};
        for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
            for (uint64_t runs = 1 + random_next(&seed) % 4; runs--;)
                add_run(&run_set, &program, side, &seed);
        struct error error;
        const struct analysis *analysis = analysis_new(&run_set, &(struct query){0}, &error);
        assert_non_null(analysis);
        const struct verdict *verdict =
            verdict_new(analysis, round % 5 ? SCALE_ABSOLUTE : SCALE_SHARE);
        struct buffer headline = {0};
        verdict_add_headline(verdict, NULL, &headline);
        check_gate(verdict, buffer_text(&headline));
        check_table(verdict, buffer_text(&headline));
        seen[verdict->kind]++;
        buffer_release(&headline);
        verdict_free(verdict);
        analysis_free(analysis);
        run_set_release(&run_set);
    }
    for (size_t kind = 0; kind < COUNT_OF(seen); kind++)
        assert_in_range(seen[kind], ROUNDS / 20, ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_line_says_which_way_how_far_and_why),
        cmocka_unit_test(the_smallest_visible_change_is_just_visible),
        cmocka_unit_test(a_gate_that_cannot_judge_never_passes),
        cmocka_unit_test(one_cause_is_one_culprit),
        cmocka_unit_test(a_changed_helper_is_charged_to_the_call_that_has_its_change),
        cmocka_unit_test(the_collector_points_to_whoever_allocates_more),
        cmocka_unit_test(headline_culprits_table_colours_and_gate_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
