#include "query/chart/lengths.h"

#include "base/units.h"

static int64_t unit_ns_of(const struct profile *profile, uint32_t unit_name) {
    const struct unit unit = unit_lookup(profile_string(profile, unit_name));
    return unit.family == UNIT_TIME ? unit.size : 0;
}

static bool have_one_sample(const struct profile *profile, uint32_t a, uint32_t b) {
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile_values(profile, a)[i])
            return profile_values(profile, b)[i] != 0;
    return false;
}

/* The type itself if it is a time, or else a time that the same samples have. */
static uint32_t find_length_type(const struct profile *profile, uint32_t type) {
    const struct sample_type *types = profile->types.items;
    if (unit_ns_of(profile, types[type].unit))
        return type;
    for (uint32_t i = 0; i < profile->types.count; i++) {
        if (!unit_ns_of(profile, types[i].unit) || types[i].is_gauge)
            continue;
        if (types[type].timing == TIMING_CALLS ? types[i].timing == TIMING_LENGTH
            : types[type].counted_by != NO_TYPE && types[i].counted_by != NO_TYPE
                ? types[i].counted_by == types[type].counted_by
                : have_one_sample(profile, type, i))
            return i;
    }
    return NO_TYPE;
}

static int64_t scale(int64_t value, int64_t unit_ns, int64_t divisor) {
    int64_t product = 0;
    if (!__builtin_mul_overflow(value, unit_ns, &product))
        return MIN(divisor == 1 ? product : product / divisor, CHART_LONGEST_NS);
    const double length_ns = (double)value * (double)unit_ns / (double)divisor;
    return length_ns < (double)CHART_LONGEST_NS ? (int64_t)length_ns : CHART_LONGEST_NS;
}

struct sample_lengths sample_lengths_of(const struct profile *profile, uint32_t type) {
    struct sample_lengths lengths = {.type = find_length_type(profile, type), .calls = NO_TYPE};
    if (lengths.type == NO_TYPE) {
        lengths.period_ns =
            scale(MAX(profile->meta.period, 0), unit_ns_of(profile, profile->meta.period_unit), 1);
        return lengths;
    }
    const struct sample_type *found = &profile->types.items[lengths.type];
    lengths.is_exact = found->timing == TIMING_LENGTH;
    lengths.unit_ns = unit_ns_of(profile, found->unit);
    lengths.divisor = power_of_ten(found->places);
    for (uint32_t i = 0; lengths.is_exact && i < profile->types.count; i++)
        if (profile->types.items[i].timing == TIMING_CALLS)
            lengths.calls = i;
    return lengths;
}

int64_t sample_length_ns(const struct sample_lengths *lengths, const struct profile *profile,
                         size_t sample) {
    return lengths->type == NO_TYPE ? lengths->period_ns
                                    : scale(MAX(profile_values(profile, lengths->type)[sample], 0),
                                            lengths->unit_ns, lengths->divisor);
}
