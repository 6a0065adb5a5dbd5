#include "query/compare/scale.h"

#include <math.h>

const char *const scale_names[] = {"absolute", "rate", "share", "operation", NULL};

const char *scale_title(enum scale scale) {
    static const char *const titles[] = {"absolute", "per second", "share of each side",
                                         "per operation"};
    return titles[scale];
}

const char *scale_suffix(enum scale scale) {
    return scale == SCALE_RATE ? "/s" : scale == SCALE_OPERATION ? "/op" : "";
}

static double range_ns(const struct indexed_profile *indexed, struct time_range range) {
    const struct profile *profile = indexed->profile;
    const bool is_narrowed = range.since_ns != INT64_MIN || range.until_ns != INT64_MAX;
    double duration_ns =
        (double)(is_narrowed ? time_range_snapshots_ns(range, profile) : profile->meta.duration_ns);
    if (duration_ns <= 0 && indexed->start_ns != NO_TIME && indexed->end_ns - 1 > indexed->start_ns)
        duration_ns = (double)MIN(range.until_ns, indexed->end_ns) -
                      (double)MAX(range.since_ns, indexed->start_ns);
    return MAX(duration_ns, 0);
}

static bool reaches_back(const struct filtered_run *filtered) {
    return time_range_reaches_back(filtered->range, filtered->profile, filtered->measure.type) &&
           !time_range_reaches_back(filtered->gap, filtered->profile, filtered->measure.type);
}

double filtered_run_seconds(const struct filtered_run *filtered) {
    const struct indexed_profile *indexed = filtered->run->indexed;
    if (reaches_back(filtered))
        return 0;
    const double gap_ns = range_ns(indexed, time_range_overlap(filtered->range, filtered->gap));
    return MAX(range_ns(indexed, filtered->range) - gap_ns, 0) / 1e9;
}

bool scale_check(enum scale scale, const struct analysis *analysis, struct error *error) {
    if (scale == SCALE_OPERATION && analysis->run_set.runs.items[0].operations == 0)
        return error_set(error, "the cost per operation needs --ops");
    if (scale == SCALE_OPERATION && analysis->type.is_gauge)
        return error_set(error, "%s is a level, so it has no cost per operation",
                         analysis->type.name);
    if (scale != SCALE_RATE)
        return true;
    if (analysis->type.is_gauge)
        return error_set(error, "%s is a level, so it has no rate per second", analysis->type.name);
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        if (reaches_back(filtered))
            return error_set(error,
                             "the first snapshot of %s counts from an unknown time; for a rate per "
                             "second, leave it out with --since +1ms",
                             profile_text(filtered->profile, filtered->profile->meta.name));
        if (filtered_run_seconds(filtered) == 0)
            return error_set(error, "%s records no duration, so it has no rate per second",
                             profile_text(filtered->profile, filtered->profile->meta.name));
    }
    return true;
}

double scale_divisor(enum scale scale, const struct filtered_run *filtered) {
    return scale == SCALE_RATE        ? filtered_run_seconds(filtered)
           : scale == SCALE_SHARE     ? (double)filtered->whole
           : scale == SCALE_OPERATION ? filtered->run->operations
                                      : 1;
}

double scale_factor(enum scale scale, const struct analysis *analysis, enum side side) {
    double divisor = 0;
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        if (analysis->filtered_runs.items[i].run->side == side)
            divisor += scale_divisor(scale, &analysis->filtered_runs.items[i]);
    return divisor > 0 ? 1 / divisor : 0;
}

double scale_round(enum scale scale, double value) {
    if (scale != SCALE_OPERATION || value == 0)
        return value;
    const double places = 5 - floor(log10(fabs(value)));
    const double step = pow(10, fabs(places));
    return places < 0 ? round(value / step) * step : round(value * step) / step;
}
