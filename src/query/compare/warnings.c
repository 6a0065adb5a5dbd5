#include "query/compare/comparison.h"

#include "base/units.h"
#include "query/compare/benchmarks.h"

#include <math.h>

static bool differ(double a, double b, double ratio) {
    return a > 0 && b > 0 && fmax(a / b, b / a) > ratio;
}

static const struct filtered_run *first_run(const struct analysis *analysis, enum side side) {
    const struct filtered_run *filtered = analysis->filtered_runs.items;
    while (filtered->run->side != side)
        filtered++;
    return filtered;
}

/* Of the side's mean run. */
static double mean_divisor(const struct comparison *comparison, enum scale scale, enum side side) {
    const double factor = scale_factor(scale, comparison->analysis, side);
    return factor > 0 ? 1 / factor / (double)comparison->noise.runs[side] : 0;
}

static void warn_of_types(const struct comparison *comparison, string_vector *warnings) {
    const char *names[SIDE_COUNT];
    const char *units[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        const struct filtered_run *filtered = first_run(comparison->analysis, side);
        const struct sample_type *type = &filtered->profile->types.items[filtered->measure.type];
        names[side] = profile_text(filtered->profile, type->name);
        units[side] = profile_text(filtered->profile, type->unit);
    }
    if (!*units[SIDE_BASE] != !*units[SIDE_NEW]) {
        const enum side known = *units[SIDE_BASE] ? SIDE_BASE : SIDE_NEW;
        VECTOR_PUSH(*warnings,
                    string_format("the %s side's weights have no unit and are taken as %s (%s); "
                                  "--unit declares what they are",
                                  known == SIDE_BASE ? "new" : "base", names[known], units[known]));
    }
}

static void warn_of_periods(const struct comparison *comparison, string_vector *warnings) {
    double periods[SIDE_COUNT];
    struct short_text texts[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        const struct filtered_run *filtered = first_run(comparison->analysis, side);
        const struct profile *profile = filtered->profile;
        const char *unit = profile_text(profile, profile->meta.period_unit);
        if (profile->types.items[filtered->measure.type].counted_by != filtered->measure.type)
            return;
        periods[side] = (double)profile->meta.period * (double)unit_lookup(span_of(unit)).size;
        texts[side] = quantity_format((double)profile->meta.period, unit);
    }
    if (comparison->scale != SCALE_SHARE && differ(periods[SIDE_BASE], periods[SIDE_NEW], 1.02))
        VECTOR_PUSH(*warnings,
                    string_format("the sampling periods differ (%s and %s), so counts "
                                  "of samples mislead; compare time, which --period declares",
                                  texts[SIDE_BASE].text, texts[SIDE_NEW].text));
}

static void warn_of_extent(const struct comparison *comparison, string_vector *warnings) {
    const struct analysis *analysis = comparison->analysis;
    struct error ignored;
    const bool has_rate = scale_check(SCALE_RATE, analysis, &ignored);
    double seconds[SIDE_COUNT];
    double totals[SIDE_COUNT];
    for (enum side side = SIDE_BASE; side < SIDE_COUNT; side++) {
        seconds[side] = has_rate ? mean_divisor(comparison, SCALE_RATE, side) : 0;
        totals[side] = mean_divisor(comparison, SCALE_SHARE, side);
        if (!analysis->whole[side] && !first_run(analysis, side)->run->allocates_nothing)
            VECTOR_PUSH(*warnings, string_format("the %s side is empty", side ? "new" : "base"));
    }
    /* A range and the rest are meant to differ in length. */
    if (comparison->scale == SCALE_OPERATION ||
        (comparison->scale != SCALE_ABSOLUTE && comparison_is_against_rest(comparison)))
        return;
    if (analysis_is_of_benchmarks(analysis)) {
        VECTOR_PUSH(
            *warnings,
            string_copy(
                "a benchmark runs for a fixed time, so its totals hide a slowdown; "
                "give --ops BASE,NEW the counts of operations, or the output of `go test -bench`"));
        return;
    }
    const struct short_text base = analysis_format(analysis, totals[SIDE_BASE]);
    const struct short_text new = analysis_format(analysis, totals[SIDE_NEW]);
    if (comparison->scale != SCALE_SHARE && differ(seconds[SIDE_BASE], seconds[SIDE_NEW], 1.2))
        VECTOR_PUSH(*warnings,
                    string_format("the durations differ (%s and %s); %s",
                                  quantity_format(seconds[SIDE_BASE] * 1e9, "ns").text,
                                  quantity_format(seconds[SIDE_NEW] * 1e9, "ns").text,
                                  comparison->scale == SCALE_RATE
                                      ? "if both did the same work, use the absolute scale"
                                      : "unless both did the same work, use the rate scale"));
    else if (comparison->scale != SCALE_SHARE && differ(totals[SIDE_BASE], totals[SIDE_NEW], 1.5))
        VECTOR_PUSH(
            *warnings,
            string_format("the totals differ (%s and %s); unless both did the same work, %s",
                          base.text, new.text,
                          analysis->type.is_gauge ? "that may be the load"
                                                  : "say how much each did with --ops"));
    else if (comparison->scale == SCALE_SHARE && differ(totals[SIDE_BASE], totals[SIDE_NEW], 1.2))
        VECTOR_PUSH(*warnings, string_format("the totals differ (%s and %s), so a share can fall "
                                             "while its cost grows",
                                             base.text, new.text));
}

static void warn_of_noise(const struct comparison *comparison, string_vector *warnings) {
    const struct noise *noise = &comparison->noise;
    const struct analysis *analysis = comparison->analysis;
    if (noise->is_exact)
        return;
    if (!noise->is_testable && !noise->has_counts)
        VECTOR_PUSH(
            *warnings,
            string_format("no test for noise was possible: %s",
                          *analysis->type.unit && !analysis->type.is_unit_assumed
                              ? "the values are not counts of samples; give several runs a side"
                              : "if the weights count samples, say so with --unit samples"));
    else if (!noise->is_testable)
        VECTOR_PUSH(*warnings, string_copy("no test for noise was possible: a side is empty or has "
                                           "negative values"));
    const double *kept = comparison->kept.value;
    if (!noise->is_share && differ(noise->common_ratio, 1, NOISE_MOST_DRIFT) &&
        !differ(noise->common_ratio * kept[SIDE_BASE], kept[SIDE_NEW], 1.2))
        VECTOR_PUSH(*warnings, string_format("most functions changed alike (%.2fx); look for a "
                                             "common cause, such as the load or the machine",
                                             noise->common_ratio));
    else if (differ(noise->drift, 1, 1.05))
        VECTOR_PUSH(
            *warnings,
            string_format("most functions changed alike, so up to %.2fx counts as noise; %s",
                          noise->drift,
                          noise_has_spread(noise) ? "the runs of one side differ as much"
                                                  : "three runs a side would test that"));
}

static void add_remarks(const struct run_set *run_set, string_vector *warnings) {
    struct intern_table seen = {0};
    for (size_t i = 0; i < run_set->runs.count; i++) {
        const string_vector *remarks = &run_set->runs.items[i].remarks;
        for (size_t j = 0; j < remarks->count; j++)
            intern(&seen, remarks->items[j], strlen(remarks->items[j]));
    }
    for (uint32_t i = 0; i < intern_count(&seen); i++)
        VECTOR_PUSH(*warnings, span_copy(intern_span(&seen, i)));
    intern_release(&seen);
}

string_vector comparison_warnings(const struct comparison *comparison) {
    string_vector warnings = {0};
    warn_of_types(comparison, &warnings);
    warn_of_periods(comparison, &warnings);
    warn_of_extent(comparison, &warnings);
    add_remarks(&comparison->analysis->run_set, &warnings);
    warn_of_noise(comparison, &warnings);
    return warnings;
}
