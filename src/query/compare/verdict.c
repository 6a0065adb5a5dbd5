#include "query/compare/verdict.h"

#include "query/compare/benchmarks.h"

#include <math.h>

const char *const verdict_names[] = {"no change", "slower", "faster", "cannot tell"};

/* "No change" is not said of a total that moved by more, or where more could have gone unseen. */
#define MOST_UNEXPLAINED 0.1
#define MOST_UNSEEN 0.25
/* The share of the function by which the least visible growth is worked out. */
#define TYPICAL_SHARE 0.1
enum { LEAST_SAMPLES_FOR_SPEED = 30 };

static char *find_obstacle(const struct comparison *comparison) {
    const struct analysis *analysis = comparison->analysis;
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        const enum side side = filtered->run->side;
        /* A live heap can well be empty, but a recording with no sample of any type failed. */
        bool has_other_values = false;
        for (size_t type = 0; type < filtered->profile->types.count; type++)
            has_other_values |=
                type != filtered->measure.type && filtered->profile->types.items[type].total;
        if (filtered->whole || filtered->run->allocates_nothing ||
            (analysis->type.is_gauge && has_other_values && analysis->whole[SIDE_BASE]))
            continue;
        if (!analysis->whole[side])
            return string_format("the %s side is empty", side == SIDE_BASE ? "base" : "new");
        return string_format("the run %s is empty",
                             profile_text(filtered->profile, filtered->profile->meta.name));
    }
    if (query_is_filtered(&analysis->query) && !analysis->kept[SIDE_BASE] &&
        !analysis->kept[SIDE_NEW])
        return string_copy("the filters keep nothing of either side");
    if (comparison->scale != SCALE_OPERATION && analysis_is_of_benchmarks(analysis))
        return string_copy("a benchmark runs for a fixed time; give --ops");
    return NULL;
}

const struct culprit *verdict_culprit(const struct verdict *verdict, enum trend trend) {
    for (size_t i = 0; i < verdict->culprits.count; i++)
        if (change_trend(&verdict->culprits.items[i].change) == trend)
            return &verdict->culprits.items[i];
    return NULL;
}

/* What the culprits leave. It is taken to vary between runs as the total does. */
static struct change find_rest(const struct verdict *verdict) {
    const struct comparison *comparison = verdict->comparison;
    int64_t raw[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        raw[side] = comparison->kept.raw[side];
        for (size_t i = 0; i < verdict->culprits.count; i++)
            raw[side] -= verdict->culprits.items[i].change.raw[side];
    }
    struct change rest = comparison_change(comparison, ROW_ALL, raw);
    rest.significance = noise_judge(&comparison->noise, &rest, COST_TOTAL);
    return rest;
}

/* Sums of changes, at the base's speed. */
struct sum {
    double amount, variance;
    double correction; /* what the speed took off, which may have been no doing of the machine's */
};

static void add_to_sum(struct sum *sum, const struct noise *noise, const struct change *change,
                       double speed) {
    sum->amount += change->value[SIDE_NEW] / speed - change->value[SIDE_BASE];
    sum->correction += change->value[SIDE_NEW] - change->value[SIDE_NEW] / speed;
    sum->variance += pow(noise_margin(noise, change), 2);
}

static struct estimate estimate_of(const struct comparison *comparison, struct sum sum) {
    const double base = comparison->whole.value[SIDE_BASE];
    const double margin = comparison->noise.is_testable ? sqrt(sum.variance) : NAN;
    return base > 0 ? (struct estimate){sum.amount / base,
                                        (sum.amount + fmin(sum.correction, 0) - margin) / base,
                                        (sum.amount + fmax(sum.correction, 0) + margin) / base}
                    : (struct estimate){NAN, NAN, NAN};
}

/* How much slower the new side's machine was, as far as the rest bears that out. */
static double find_speed(const struct verdict *verdict, const struct change *rest) {
    const struct noise *noise = &verdict->comparison->noise;
    if (verdict->is_diffuse || !noise->is_testable ||
        rest->value[SIDE_BASE] < LEAST_SAMPLES_FOR_SPEED * noise->sample_worth[SIDE_BASE])
        return 1;
    const double ratio = rest->value[SIDE_NEW] / rest->value[SIDE_BASE];
    return noise_has_spread(noise) ? fmin(fmax(ratio, 1 / noise->most_drift), noise->most_drift)
                                   : ratio_supported(noise->drift, ratio);
}

/* The culprits are what is proven. More of the same change may lie unseen in the rest. */
static void allow_for_rest(struct verdict *verdict, const struct change *rest) {
    const struct comparison *comparison = verdict->comparison;
    const double base = comparison->whole.value[SIDE_BASE];
    const double direction = verdict->kind == VERDICT_SLOWER ? 1 : -1;
    double *far = direction > 0 ? &verdict->estimate.high : &verdict->estimate.low;
    const struct change sampled = comparison_scale(comparison, rest->raw);
    const double margin =
        hypot(*far - verdict->estimate.change, noise_margin(&comparison->noise, &sampled) / base);
    const double seen = change_amount(&comparison->kept) / base;
    *far =
        fmax(direction * fmax(direction * verdict->estimate.change + margin, direction * seen), -1);
}

static void judge_changes(struct verdict *verdict, const struct change *rest) {
    const struct comparison *comparison = verdict->comparison;
    const struct noise *noise = &comparison->noise;
    const double speed = find_speed(verdict, rest);
    struct sum all = {0};
    struct sum growth = {0};
    for (size_t i = 0; i < verdict->culprits.count; i++) {
        const struct change *change = &verdict->culprits.items[i].change;
        add_to_sum(&all, noise, change, speed);
        if (change_amount(change) > 0)
            add_to_sum(&growth, noise, change, speed);
    }
    if (verdict->is_diffuse)
        add_to_sum(&all, noise, rest, 1);
    const bool has_growth = growth.amount > 0 || (verdict->is_diffuse && change_amount(rest) > 0);
    const bool has_fall =
        verdict_culprit(verdict, TREND_SHRANK) || (verdict->is_diffuse && change_amount(rest) < 0);
    const double margin = noise->is_testable ? sqrt(all.variance) : 1e-9 * growth.amount;
    verdict->is_offset = growth.amount > 0 && has_fall && fabs(all.amount) <= margin;
    verdict->kind = verdict->is_offset || !has_fall || (has_growth && all.amount > 0)
                        ? VERDICT_SLOWER
                        : VERDICT_FASTER;
    verdict->estimate = estimate_of(comparison, verdict->is_offset ? growth : all);
    if (!verdict->is_offset && !verdict->is_diffuse && noise->is_testable && !noise->is_share)
        allow_for_rest(verdict, rest);
    /* Its direction has passed a stricter test than the margin is. */
    if (verdict->kind == VERDICT_SLOWER && verdict->estimate.low < 0)
        verdict->estimate.low = 0;
    if (verdict->kind == VERDICT_FASTER && verdict->estimate.high > 0)
        verdict->estimate.high = 0;
}

static void judge_sameness(struct verdict *verdict) {
    const struct comparison *comparison = verdict->comparison;
    const struct change *kept = &comparison->kept;
    const struct noise *noise = &comparison->noise;
    const double margin = noise_margin_of_total(noise, kept);
    verdict->estimate =
        estimate_of(comparison, (struct sum){change_amount(kept), margin * margin, 0});
    if (noise->is_testable) {
        verdict->estimate.low = fmin(verdict->estimate.low, 0);
        verdict->estimate.high = fmax(verdict->estimate.high, 0);
    }
    verdict->kind = fabs(verdict->estimate.change) > MOST_UNEXPLAINED ||
                            verdict->least_in_one_function > MOST_UNSEEN
                        ? VERDICT_UNKNOWN
                        : VERDICT_SAME;
}

static void find_least_visible(struct verdict *verdict) {
    const struct comparison *comparison = verdict->comparison;
    const double base = comparison->whole.value[SIDE_BASE];
    const bool has_test = comparison->noise.is_testable;
    verdict->least_in_one_function =
        has_test ? noise_least_growth(&comparison->noise,
                                      TYPICAL_SHARE * comparison->kept.value[SIDE_BASE], false) /
                       base
                 : NAN;
    verdict->least_all_over =
        has_test && !comparison->noise.is_share
            ? noise_least_growth(&comparison->noise, comparison->kept.value[SIDE_BASE], true) / base
            : NAN;
}

const struct verdict *verdict_new(const struct analysis *analysis, enum scale scale) {
    struct comparison *comparison = comparison_new(analysis, scale);
    struct verdict *verdict = allocate(1, sizeof *verdict);
    *verdict = (struct verdict){comparison, .obstacle = find_obstacle(comparison)};
    find_least_visible(verdict);
    if (verdict->obstacle) {
        verdict->kind = VERDICT_UNKNOWN;
        return verdict;
    }
    verdict->culprits = culprits_find(comparison);
    const struct change rest = find_rest(verdict);
    /* Shares must make room for one another, which is no finding. */
    verdict->is_diffuse = change_stands_out(&rest) && !comparison->noise.is_share &&
                          fabs(change_amount(&rest)) > 1e-12 * comparison->whole.value[SIDE_BASE];
    if (verdict->culprits.count || verdict->is_diffuse)
        judge_changes(verdict, &rest);
    else
        judge_sameness(verdict);
    culprits_order(&verdict->culprits, verdict->kind != VERDICT_FASTER);
    const bool has_net = verdict_found_change(verdict) && !verdict->is_offset &&
                         verdict->estimate.change * change_amount(&comparison->kept) > 0;
    for (size_t i = 0; i < verdict->culprits.count; i++) {
        struct culprit *culprit = &verdict->culprits.items[i];
        culprit->share =
            has_net ? change_amount(&culprit->change) / change_amount(&comparison->kept) : NAN;
        comparison_confirm(comparison, culprit->row, change_trend(&culprit->change));
    }
    comparison_conclude(comparison, has_net, verdict->culprits.count || verdict->is_diffuse);
    return verdict;
}

void verdict_free(const struct verdict *made) {
    struct verdict *verdict = (struct verdict *)made;
    if (!verdict)
        return;
    culprits_release(&verdict->culprits);
    comparison_free(verdict->comparison);
    free(verdict->obstacle);
    free(verdict);
}
