#include "query/compare/noise.h"

#include <float.h>
#include <math.h>

/* No two real runs agree more closely than this on a function, however many samples they have. */
#define LEAST_RATIO 1.03

/* In standard errors of the runs' totals: how far apart the sides' machines may have been. */
#define DRIFT_ERRORS 3.0
#define SCORE_OF_95_PERCENT 1.96
/* Values that are no counts are ranked as though each side had this many samples. */
#define SAMPLES_IF_UNKNOWN 1e6

/* What the other functions say of one's variance counts as so many more runs. */
#define BORROWED_DEGREES_OF_FREEDOM 16.0
#define MOST_DISPERSION 8.0
/* Of the whole. V8 inlines differently in each run, which moves this much between functions. */
#define MOVED_BY_INLINING 0.12

enum {
    LEAST_SAMPLES_FOR_RATIO = 8, /* on each side */
    LEAST_FUNCTIONS_FOR_RATIO = 3,
    /* A few runs say little about a variance, but the sampling test must pass as well. */
    EXTRA_DEGREES_OF_FREEDOM = 2,
    LEAST_FUNCTIONS_FOR_DISPERSION = 5,
    MANY_FUNCTIONS = 20,
};

typedef VECTOR(double) number_vector;

static int compare_numbers(const void *left, const void *right) {
    return COMPARE(*(const double *)left, *(const double *)right);
}

/* Of two in the middle, the one nearer to 0. Sorts the numbers; 0 if there are none. */
static double median(number_vector *numbers) {
    if (!numbers->count)
        return 0;
    VECTOR_SORT(*numbers, compare_numbers);
    const double low = numbers->items[(numbers->count - 1) / 2];
    const double high = numbers->items[numbers->count / 2];
    return fabs(low) < fabs(high) ? low : high;
}

static double degrees_of_freedom(const struct noise *noise) {
    return (double)(noise->runs[SIDE_BASE] + noise->runs[SIDE_NEW] - SIDE_COUNT);
}

/* From the variance of one run to that of a difference of means. */
static double mean_factor(const struct noise *noise) {
    return 1 / (double)noise->runs[SIDE_BASE] + 1 / (double)noise->runs[SIDE_NEW];
}

/* The raw value of one sample. Where samples weigh differently, the heavy ones make most of the
 * variance, so this is the mean by weight. False if a run has no counts. */
static bool find_sample_weight(const struct analysis *analysis, enum side side, double *weight) {
    double squares = 0;
    double sum = 0;
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        const uint32_t type = filtered->measure.type;
        if (filtered->run->side != side)
            continue;
        if (filtered->profile->types.items[type].counted_by == NO_TYPE)
            return false;
        const struct weight_sums sums = profile_weight_sums(filtered->profile, type);
        const double factor = (double)filtered->measure.factor;
        squares += sums.squares * factor * factor;
        sum += sums.sum * factor;
    }
    *weight = sum > 0 ? squares / sum : 0;
    return true;
}

/* The weight of a sample that would explain how the typical function varies between runs. */
static double apparent_sample_worth(const struct changed_row *rows, size_t count) {
    number_vector dispersions = {0};
    for (size_t i = 0; i < count; i++) {
        const struct change *self = &rows[i].costs[COST_SELF];
        const double mean = (self->value[SIDE_BASE] + self->value[SIDE_NEW]) / 2;
        if (mean > 0)
            VECTOR_PUSH(dispersions, self->variance / mean);
    }
    const double worth = median(&dispersions);
    VECTOR_RELEASE(dispersions);
    return worth;
}

static double samples_in(const struct noise *noise, const double value[SIDE_COUNT], size_t side) {
    return value[side] / noise->sample_worth[side];
}

static double deviance(double seen, double expected) {
    return seen > 0 ? 2 * seen * log(seen / expected) : 0;
}

/* How many standard errors the new value lies above (or, negative, below) `ratio` times the base:
 * the likelihood ratio test for two Poisson counts, with a correction for continuity. */
static double sampling_score(const struct noise *noise, const double value[SIDE_COUNT],
                             double ratio) {
    const double after = samples_in(noise, value, SIDE_NEW);
    const double both = samples_in(noise, value, SIDE_BASE) + after;
    const double odds = ratio * noise->sample_worth[SIDE_BASE] / noise->sample_worth[SIDE_NEW];
    const double expected = both * odds / (1 + odds);
    if (fabs(after - expected) <= 0.5)
        return 0;
    const double seen = after - copysign(0.5, after - expected);
    double square = deviance(seen, expected) + deviance(both - seen, both - expected);
    if (noise->is_share) /* a share near the whole has little room to vary */
        square /= fmax(1 - (value[SIDE_BASE] + value[SIDE_NEW]) / 2, 0.01);
    return copysign(sqrt(fmax(square, 0)), after - expected);
}

/* Student's t for a difference of means, as the normal score that is about as unlikely. */
static double spread_score(const struct noise *noise, double difference, double variance,
                           double freedom) {
    const double error = variance * mean_factor(noise);
    return sqrt((freedom - 0.5) * log1p(difference * difference / error / freedom));
}

static bool has_ratio(const struct noise *noise, const double value[SIDE_COUNT]) {
    return fmin(samples_in(noise, value, SIDE_BASE), samples_in(noise, value, SIDE_NEW)) >=
           LEAST_SAMPLES_FOR_RATIO;
}

/* 0 if too few functions have enough samples. */
static double median_ratio(const struct noise *noise, const struct changed_row *rows, size_t count,
                           enum cost cost) {
    number_vector logarithms = {0};
    for (size_t i = 0; i < count; i++) {
        const double *value = rows[i].costs[cost].value;
        if (has_ratio(noise, value))
            VECTOR_PUSH(logarithms, log(value[SIDE_NEW] / value[SIDE_BASE]));
    }
    const double ratio =
        logarithms.count >= LEAST_FUNCTIONS_FOR_RATIO ? exp(median(&logarithms)) : 0;
    VECTOR_RELEASE(logarithms);
    return ratio;
}

double ratio_supported(double ratio, double evidence) {
    return fmin(fmax(evidence, fmin(ratio, 1)), fmax(ratio, 1));
}

/* The median ratio, which no one function can move, refined over the functions that agree. Selves
 * alone would be swayed by shared helpers, and totals alone by the ancestors of one regression. */
static double find_common_ratio(const struct noise *noise, const struct changed_row *rows,
                                size_t count) {
    const double rough = median_ratio(noise, rows, count, COST_SELF);
    double sums[SIDE_COUNT] = {0};
    for (size_t i = 0; rough > 0 && i < count; i++) {
        const double *value = rows[i].costs[COST_SELF].value;
        if (fabs(sampling_score(noise, value, rough)) > 2.5)
            continue;
        sums[SIDE_BASE] += value[SIDE_BASE];
        sums[SIDE_NEW] += value[SIDE_NEW];
    }
    return has_ratio(noise, sums) ? ratio_supported(sums[SIDE_NEW] / sums[SIDE_BASE],
                                                    median_ratio(noise, rows, count, COST_TOTAL))
                                  : 1;
}

/* Two label values of one recording ran on the same machine at the same time. */
static bool ran_together(const struct analysis *analysis) {
    const struct filtered_run *first = &analysis->filtered_runs.items[0];
    const struct filtered_run *last = &VECTOR_LAST(analysis->filtered_runs);
    return first->profile == last->profile && !first->profile->meta.is_pair &&
           !first->profile->snapshots.count && first->range.since_ns == last->range.since_ns &&
           first->gap.until_ns == last->gap.until_ns;
}

static double find_most_drift(const struct noise *noise, const struct analysis *analysis,
                              const struct change *whole) {
    if (noise->is_share || ran_together(analysis))
        return 1;
    if (!noise_has_spread(noise))
        return NOISE_MOST_DRIFT;
    const double mean = (whole->value[SIDE_BASE] + whole->value[SIDE_NEW]) / 2;
    return exp(DRIFT_ERRORS * sqrt(whole->variance * mean_factor(noise)) / mean);
}

static double find_drift(const struct noise *noise, const struct analysis *analysis,
                         enum scale scale) {
    const double drift = fmin(fmax(noise->common_ratio, 1 / noise->most_drift), noise->most_drift);
    /* A slower machine would also have slowed what the filters leave out. */
    double rest[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++)
        rest[side] = (double)(analysis->whole[side] - analysis->kept[side]) *
                     scale_factor(scale, analysis, side);
    if (!has_ratio(noise, rest) || fabs(sampling_score(noise, rest, drift)) < 2)
        return drift;
    return ratio_supported(drift, rest[SIDE_NEW] / rest[SIDE_BASE]);
}

/* The variance that sampling alone gives one run's share. */
static double sampling_share_variance(const struct noise *noise, const struct change *change) {
    double variance = 0;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        variance += change->share[side] * (1 - change->share[side]) * noise->sample_worth[side] *
                    (double)noise->runs[side] / noise->whole[side] / SIDE_COUNT;
    return variance;
}

/* The upper quartile. 0 if too few functions have enough samples to tell, or if some are so
 * unsteady, as under a JIT, that the others say nothing of them. */
static double find_dispersion(const struct noise *noise, const struct changed_row *rows,
                              size_t count) {
    number_vector ratios = {0};
    for (size_t i = 0; noise->has_counts && noise_has_spread(noise) && i < count; i++) {
        const struct change *self = &rows[i].costs[COST_SELF];
        if (has_ratio(noise, self->value) && sampling_share_variance(noise, self) > 0)
            VECTOR_PUSH(ratios, self->share_variance / sampling_share_variance(noise, self));
    }
    VECTOR_SORT(ratios, compare_numbers);
    const bool is_telling =
        ratios.count >= LEAST_FUNCTIONS_FOR_DISPERSION && VECTOR_LAST(ratios) < MOST_DISPERSION;
    const double dispersion = is_telling ? fmax(ratios.items[ratios.count * 3 / 4], 1) : 0;
    VECTOR_RELEASE(ratios);
    return dispersion;
}

static bool is_mostly_javascript(const struct analysis *analysis, const struct changed_row *rows,
                                 size_t count) {
    double balance = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_script =
            language_of_file(rows_get(&analysis->rows, rows[i].row)->file) == LANGUAGE_JAVASCRIPT;
        balance += rows[i].costs[COST_SELF].value[SIDE_BASE] * (is_script ? 1 : -1);
    }
    return balance > 0;
}

static bool has_negative_values(const struct analysis *analysis) {
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        if (analysis->filtered_runs.items[i].sizes != analysis->filtered_runs.items[i].sums)
            return true;
    return false;
}

static bool is_exact(const struct analysis *analysis) {
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        if (!filtered->profile->types.items[filtered->measure.type].is_exact)
            return false;
    }
    return true;
}

struct noise noise_estimate(const struct analysis *analysis, enum scale scale,
                            const struct change *whole, const struct changed_row *rows,
                            size_t count) {
    struct noise noise = {.has_counts = true,
                          .is_exact = is_exact(analysis),
                          .is_share = scale == SCALE_SHARE,
                          .common_ratio = 1,
                          .drift = 1,
                          .most_drift = 1,
                          .total_variance = whole->variance};
    const double apparent_worth =
        analysis->filtered_runs.count > SIDE_COUNT ? apparent_sample_worth(rows, count) : 0;
    double weights[SIDE_COUNT] = {0};
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        noise.runs[side] = run_set_count(&analysis->run_set, side);
        noise.has_counts = noise.has_counts && find_sample_weight(analysis, side, &weights[side]);
    }
    noise.is_testable = !noise.is_exact && (noise.has_counts || degrees_of_freedom(&noise) >= 2) &&
                        analysis->whole[SIDE_BASE] && analysis->whole[SIDE_NEW] &&
                        !has_negative_values(analysis);
    if (!noise.is_testable) {
        noise.sample_worth[SIDE_BASE] = noise.sample_worth[SIDE_NEW] =
            fmax(fmax(whole->value[SIDE_BASE], whole->value[SIDE_NEW]), DBL_MIN) /
            SAMPLES_IF_UNKNOWN;
        return noise;
    }
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        const double factor = scale_factor(scale, analysis, side);
        noise.sample_worth[side] = noise.has_counts
                                       ? weights[side] * factor
                                       : fmax(apparent_worth / (double)noise.runs[side], factor);
        for (size_t i = 0; i < count; i++)
            for (size_t cost = 0; cost < COST_COUNT; cost++)
                noise.tested[cost] += rows[i].costs[cost].value[side];
    }
    memcpy(noise.whole, whole->value, sizeof noise.whole);
    noise.has_many_functions = count >= MANY_FUNCTIONS;
    if (noise.has_many_functions && !noise_has_spread(&noise) && !ran_together(analysis) &&
        is_mostly_javascript(analysis, rows, count))
        noise.least_change = MOVED_BY_INLINING * whole->value[SIDE_BASE];
    noise.dispersion = find_dispersion(&noise, rows, count);
    noise.common_ratio = find_common_ratio(&noise, rows, count);
    noise.most_drift = find_most_drift(&noise, analysis, whole);
    noise.drift = find_drift(&noise, analysis, scale);
    return noise;
}

/* A machine whose speed varies moves every value, but leaves their shares as they were. */
static double score_between_runs(const struct noise *noise, const struct change *change) {
    const double own = degrees_of_freedom(noise);
    const double score = spread_score(noise, change_amount(change), change->variance,
                                      own + EXTRA_DEGREES_OF_FREEDOM);
    const double shift = change->share[SIDE_NEW] - change->share[SIDE_BASE];
    if (shift * change_amount(change) <= 0 || fabs(shift) <= 1e-9 || change->share_variance <= 0)
        return score;
    if (noise->dispersion == 0)
        return fmax(score, spread_score(noise, shift, change->share_variance,
                                        own + EXTRA_DEGREES_OF_FREEDOM));
    const double freedom = own + BORROWED_DEGREES_OF_FREEDOM;
    const double typical = noise->dispersion * sampling_share_variance(noise, change);
    const double variance =
        (own * change->share_variance + BORROWED_DEGREES_OF_FREEDOM * typical) / freedom;
    return fmax(score, spread_score(noise, shift, variance, freedom));
}

/* The furthest ratio in a direction that the machine's speed accounts for. */
static double machine_ratio(const struct noise *noise, const double value[SIDE_COUNT],
                            enum cost cost, bool grew) {
    const double drift = grew ? fmax(noise->drift, 1) : fmin(noise->drift, 1);
    const double rest[] = {noise->whole[SIDE_BASE] - value[SIDE_BASE],
                           noise->whole[SIDE_NEW] - value[SIDE_NEW]};
    if (cost == COST_SELF || !noise->has_many_functions || value[SIDE_BASE] < rest[SIDE_BASE])
        return drift;
    /* Most of a program can only be set against the little else that ran. */
    const double limit = grew ? noise->most_drift : 1 / noise->most_drift;
    if (!has_ratio(noise, rest))
        return limit;
    const double error =
        sqrt(1 / samples_in(noise, rest, SIDE_BASE) + 1 / samples_in(noise, rest, SIDE_NEW));
    const double ratio = rest[SIDE_NEW] / rest[SIDE_BASE] * exp(grew ? error : -error);
    return grew ? fmax(fmin(ratio, limit), drift) : fmin(fmax(ratio, limit), drift);
}

enum significance noise_judge(const struct noise *noise, const struct change *change,
                              enum cost cost) {
    if (noise->is_exact)
        return change_amount(change) != 0 ? SIGNIFICANCE_REAL : SIGNIFICANCE_NOISE;
    if (!noise->is_testable)
        return SIGNIFICANCE_UNTESTED;
    const double *value = change->value;
    const bool grew = change_amount(change) > 0;
    const double ratio =
        machine_ratio(noise, value, cost, grew) * (grew ? LEAST_RATIO : 1 / LEAST_RATIO);
    double score = sampling_score(noise, value, ratio) * (grew ? 1 : -1);
    if (score <= 0 || fabs(change_amount(change)) < noise->least_change)
        return SIGNIFICANCE_NOISE;
    if (change->variance > 0)
        score = fmin(score, score_between_runs(noise, change));
    /* Bonferroni's correction, with each test allowed false alarms in proportion to its size. */
    const double size = value[SIDE_BASE] + value[SIDE_NEW];
    const double allowed = NOISE_FALSE_ALARMS / COST_COUNT * size / fmax(noise->tested[cost], size);
    return erfc(score / M_SQRT2) < allowed ? SIGNIFICANCE_REAL : SIGNIFICANCE_NOISE;
}

double noise_score(const struct noise *noise, const double value[SIDE_COUNT]) {
    if (value[SIDE_BASE] >= 0 && value[SIDE_NEW] >= 0)
        return sampling_score(noise, value, noise->drift);
    return (value[SIDE_NEW] - value[SIDE_BASE]) /
           sqrt((fabs(value[SIDE_BASE]) + fabs(value[SIDE_NEW])) * noise->sample_worth[SIDE_BASE]);
}

static double margin_of(const struct noise *noise, const double value[SIDE_COUNT],
                        double variance) {
    const double sampling = value[SIDE_BASE] * noise->sample_worth[SIDE_BASE] +
                            value[SIDE_NEW] * noise->sample_worth[SIDE_NEW];
    const double freedom = fmax(degrees_of_freedom(noise), 1);
    const double student = SCORE_OF_95_PERCENT + 2.4 / freedom + 3.3 / (freedom * freedom);
    return fmax(SCORE_OF_95_PERCENT * sqrt(fmax(sampling, 0)),
                student * sqrt(variance * mean_factor(noise)));
}

double noise_margin(const struct noise *noise, const struct change *change) {
    const double share = fmax(change->share[SIDE_BASE], change->share[SIDE_NEW]);
    if (share <= 0 || share > 0.5)
        return margin_of(noise, change->value, change->variance);
    /* Measured against the rest of its run, a part does not vary with the machine. */
    const double whole = fmax(change->value[SIDE_BASE], change->value[SIDE_NEW]) / share;
    return margin_of(noise, change->value,
                     fmin(change->variance, change->share_variance * pow(whole / (1 - share), 2)));
}

double noise_margin_of_total(const struct noise *noise, const struct change *total) {
    return fmax(margin_of(noise, total->value, total->variance),
                noise_has_spread(noise) ? 0 : (noise->most_drift - 1) * total->value[SIDE_BASE]);
}

double noise_least_growth(const struct noise *noise, double base, bool is_all_over) {
    struct noise then = *noise;
    then.drift = is_all_over ? noise->most_drift : noise->drift;
    /* Where nothing is known of a function's spread, sampling alone gives it this. */
    const double sampling = degrees_of_freedom(noise) > 0 ? base * noise->sample_worth[SIDE_BASE] *
                                                                (double)noise->runs[SIDE_BASE]
                                                          : 0;
    double low = 0;
    double high = 100 * (base + noise->sample_worth[SIDE_BASE] + noise->sample_worth[SIDE_NEW]);
    for (int step = 0; step < 40; step++) {
        const double middle = (low + high) / 2;
        const struct change change = {.value = {base, base + middle},
                                      .variance = is_all_over ? noise->total_variance : sampling};
        *(noise_judge(&then, &change, COST_SELF) == SIGNIFICANCE_REAL ? &high : &low) = middle;
    }
    return high;
}
