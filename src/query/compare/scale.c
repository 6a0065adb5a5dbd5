#include "query/compare/scale.h"

const char *const scale_names[] = {"absolute", "rate", "share", NULL};

const char *scale_title(enum scale scale) {
    static const char *const titles[] = {"absolute", "per second", "share of each side"};
    return titles[scale];
}

double slice_seconds(const struct slice *slice) {
    const struct profile *profile = slice->profile;
    const struct dataset *dataset = slice->run->dataset;
    const bool is_narrowed =
        slice->range.since_ns != INT64_MIN || slice->range.until_ns != INT64_MAX;
    double duration_ns = is_narrowed ? 0 : (double)profile->duration_ns;
    for (size_t i = 0; is_narrowed && i < profile->snapshots.count; i++)
        if (time_range_holds(slice->range, profile->snapshots.items[i].time_ns))
            duration_ns += (double)profile->snapshots.items[i].duration_ns;
    if (duration_ns <= 0 && dataset->start_ns != NO_TIME && dataset->end_ns - 1 > dataset->start_ns)
        duration_ns = (double)MIN(slice->range.until_ns, dataset->end_ns) -
                      (double)MAX(slice->range.since_ns, dataset->start_ns);
    return MAX(duration_ns, 0) / 1e9;
}

bool scale_check(enum scale scale, const struct analysis *analysis, struct error *error) {
    if (scale != SCALE_RATE)
        return true;
    if (analysis->type.is_gauge)
        return error_set(error, "%s is a level, so it has no rate per second", analysis->type.name);
    for (size_t i = 0; i < analysis->slices.count; i++) {
        const struct slice *slice = &analysis->slices.items[i];
        if (slice_seconds(slice) == 0)
            return error_set(error, "%s records no duration, so it has no rate per second",
                             profile_text(slice->profile, slice->profile->name));
    }
    return true;
}

double scale_divisor(enum scale scale, const struct slice *slice) {
    return scale == SCALE_RATE    ? slice_seconds(slice)
           : scale == SCALE_SHARE ? (double)slice->whole
                                  : 1;
}

double scale_factor(enum scale scale, const struct analysis *analysis, enum side side) {
    double divisor = 0;
    for (size_t i = 0; i < analysis->slices.count; i++)
        if (analysis->slices.items[i].run->side == side)
            divisor += scale_divisor(scale, &analysis->slices.items[i]);
    return divisor > 0 ? 1 / divisor : 0;
}
