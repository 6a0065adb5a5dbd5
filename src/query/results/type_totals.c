#include "query/results/type_totals.h"

#include "base/units.h"
#include "model/type_pairing.h"

#include <math.h>

static bool has_partner_everywhere(const struct run_set *run_set, struct profile_type typed) {
    for (size_t i = 0; i < run_set->runs.count; i++)
        if (type_find_partner(typed, run_set->runs.items[i].indexed->profile,
                              LIKE_ENOUGH_TO_COMPARE) == NO_TYPE)
            return false;
    return true;
}

/* A gauge has no total over time, so its total is that of the readings on show. */
static int64_t whole_of(const struct filtered_run *filtered, uint32_t type) {
    const struct profile *profile = filtered->profile;
    bool *counts =
        profile->types.items[type].is_gauge
            ? time_range_select_around(filtered->range, filtered->gap, profile, type, false)
            : NULL;
    if (!counts)
        return profile->types.items[type].total;
    const int64_t *values = profile_values(profile, type);
    int64_t whole = 0;
    for (size_t i = 0; i < profile->samples.count; i++)
        whole += counts[i] ? magnitude(values[i]) : 0;
    free(counts);
    return whole;
}

type_totals type_totals_new(const struct analysis *analysis) {
    const struct filtered_run *filtered = &analysis->filtered_runs.items[0];
    const struct profile *profile = filtered->profile;
    type_totals totals = {0};
    for (uint32_t type = 0; !filtered->run->scope.type && type < profile->types.count; type++) {
        const struct sample_type *details = &profile->types.items[type];
        struct type_total total = {.name = profile_text(profile, details->name),
                                   .is_current = type == filtered->measure.type,
                                   .is_empty = !details->total && !analysis->is_comparison};
        if (!total.is_current &&
            !has_partner_everywhere(&analysis->run_set, (struct profile_type){profile, type}))
            continue;
        if (!*total.name || profile_find_type(profile, total.name) != type)
            total.index = decimal_format((struct decimal){type, 0});
        if (!analysis->is_comparison)
            total.total =
                total.is_current
                    ? analysis_format(analysis, (double)analysis->whole[SIDE_BASE])
                    : quantity_format((double)whole_of(filtered, type) / pow(10, details->places),
                                      profile_text(profile, details->unit));
        VECTOR_PUSH(totals, total);
    }
    return totals;
}
