/* Seeded simulations of the test for noise. Each prints its result, which docs/comparing.md quotes.
 */
#include "tests/support/harness.h"

#include "query/compare/verdict.h"

#include <math.h>
#include <stdio.h>

enum { PAIRS = 400, FUNCTIONS = 300, SAMPLES = 2000, FAN_OUT = 4, PLANTED = 150 };

/* Function i is called by (i - 1) / FAN_OUT, and has a share of self that falls as 1 / i^skew. */
struct program {
    double skew;
    double planted_share; /* of the leaf PLANTED; 0 leaves it as the others */
    size_t samples;
    double speed_spread; /* each run is up to this much slower */
    bool has_no_counts;
};

static double uniform(uint64_t *state) {
    return (double)(random_next(state) >> 11) / (double)(UINT64_C(1) << 53);
}

static void draw_counts(struct program program, uint64_t *state, int64_t counts[FUNCTIONS]) {
    double bounds[FUNCTIONS];
    double sum = 0;
    for (size_t i = 0; i < FUNCTIONS; i++) {
        sum += i == PLANTED && program.planted_share > 0 ? 0 : pow((double)i + 1, -program.skew);
        bounds[i] = sum;
    }
    const double samples = (double)program.samples * (1 + program.speed_spread * uniform(state));
    for (size_t i = 0; i < (size_t)samples; i++) {
        const double place = uniform(state) * sum;
        size_t function = 0;
        for (size_t step = 256; step; step /= 2)
            if (function + step < FUNCTIONS && bounds[function + step - 1] <= place)
                function += step;
        counts[uniform(state) < program.planted_share ? PLANTED : function]++;
    }
}

static void add_run(struct run_set *run_set, enum side side, struct program program,
                    uint64_t *state) {
    int64_t counts[FUNCTIONS] = {0};
    draw_counts(program, state, counts);
    struct builder *builder = builder_new();
    builder_add_type(builder, "samples", "count");
    builder_set_counter(builder, 0, program.has_no_counts ? NO_TYPE : 0);
    uint32_t nodes[FUNCTIONS];
    for (size_t i = 0; i < FUNCTIONS; i++) {
        char name[16];
        struct error error;
        snprintf(name, sizeof name, "f%zu", i);
        const uint32_t frame =
            builder_add_frame(builder, (struct frame){.name = builder_add_text(builder, name)});
        nodes[i] = builder_append_node(builder, i ? nodes[(i - 1) / FAN_OUT] : 0, frame);
        assert_true(builder_add_sample(builder, nodes[i], 0, NO_TIME, &counts[i], &error));
    }
    const struct indexed_profile *indexed = indexed_profile_new(builder);
    run_set_add(run_set, indexed, side, NULL);
    indexed_profile_release(indexed);
}

struct tally {
    unsigned flagged; /* pairs with any significant function */
    unsigned found;   /* pairs where the planted one is significant and the first culprit */
};

static struct tally simulate(const char *title, struct program base, struct program new,
                             size_t runs, enum scale scale) {
    uint64_t state = 1;
    struct tally tally = {0};
    for (size_t pair = 0; pair < PAIRS; pair++) {
        struct run_set run_set = {0};
        for (size_t i = 0; i < runs * SIDE_COUNT; i++)
            add_run(&run_set, i < runs ? SIDE_BASE : SIDE_NEW, i < runs ? base : new, &state);
        struct error error;
        const struct analysis *analysis = analysis_new(&run_set, &(struct query){0}, &error);
        assert_non_null(analysis);
        const struct verdict *verdict = verdict_new(analysis, scale);
        const struct comparison *comparison = verdict->comparison;
        const culprit_vector culprits = verdict->culprits;
        const uint32_t planted = rows_find(&analysis->rows, ROW_FRAME, SPAN("f150"));
        tally.flagged += comparison->significant_count > 0 || verdict_found_change(verdict);
        tally.found +=
            culprits.count && culprits.items[0].row == planted &&
            changed_row_significance(comparison_find(comparison, planted)) == SIGNIFICANCE_REAL;
        verdict_free(verdict);
        analysis_free(analysis);
        run_set_release(&run_set);
    }
    printf("%s: of %d pairs, %u flag anything and %u blame the planted function\n", title, PAIRS,
           tally.flagged, tally.found);
    return tally;
}

static void assert_quiet(const char *title, struct program program, size_t runs, enum scale scale) {
    assert_in_range(simulate(title, program, program, runs, scale).flagged, 0, PAIRS * 5 / 100);
}

static void assert_found(const char *title, struct program program, size_t runs, enum scale scale) {
    struct program doubled = program;
    program.planted_share = 0.05;
    doubled.planted_share = 0.10;
    assert_in_range(simulate(title, program, doubled, runs, scale).found, PAIRS * 95 / 100, PAIRS);
}

static const struct program skewed = {.skew = 1, .samples = SAMPLES};
static const struct program level = {.samples = SAMPLES};
static const struct program unsteady = {.skew = 1, .samples = SAMPLES, .speed_spread = 0.25};
static const struct program uncounted = {.skew = 1, .samples = SAMPLES, .has_no_counts = true};

TEST(draws_from_one_distribution_are_rarely_flagged) {
    assert_quiet("same, skewed", skewed, 1, SCALE_ABSOLUTE);
    assert_quiet("same, level", level, 1, SCALE_ABSOLUTE);
    assert_quiet("same, shares", skewed, 1, SCALE_SHARE);
    assert_quiet("same, unsteady speed", unsteady, 1, SCALE_ABSOLUTE);
    assert_quiet("same, unsteady speed, 2 runs", unsteady, 2, SCALE_ABSOLUTE);
    assert_quiet("same, unsteady speed, 3 runs", unsteady, 3, SCALE_ABSOLUTE);
    assert_quiet("same, no counts, 3 runs", uncounted, 3, SCALE_ABSOLUTE);
}

TEST(five_percent_becoming_ten_is_found) {
    assert_found("doubled, skewed", skewed, 1, SCALE_ABSOLUTE);
    assert_found("doubled, level", level, 1, SCALE_ABSOLUTE);
    assert_found("doubled, shares", skewed, 1, SCALE_SHARE);
    assert_found("doubled, 3 runs", skewed, 3, SCALE_ABSOLUTE);
    assert_found("doubled, no counts, 3 runs", uncounted, 3, SCALE_ABSOLUTE);
}

TEST(a_program_twice_as_slow_all_over_is_flagged) {
    struct program slow = skewed;
    slow.samples *= 2;
    assert_int_equal(simulate("all twice as slow", skewed, slow, 1, SCALE_ABSOLUTE).flagged, PAIRS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_from_one_distribution_are_rarely_flagged),
        cmocka_unit_test(five_percent_becoming_ten_is_found),
        cmocka_unit_test(a_program_twice_as_slow_all_over_is_flagged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
