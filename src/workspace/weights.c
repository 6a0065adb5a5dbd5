#include "workspace/weights.h"

#include "base/units.h"

static void declare_type(struct profile *profile, uint32_t index, const char *unit_name) {
    static const char *const names[] = {[UNIT_UNKNOWN] = "weight",
                                        [UNIT_COUNT] = "samples",
                                        [UNIT_TIME] = "time",
                                        [UNIT_MEMORY] = "bytes"};
    struct sample_type *type = &profile->types.items[index];
    const struct unit unit = unit_lookup(span_of(unit_name));
    type->unit = profile_add_text(profile, unit.name ? unit.name : unit_name);
    if (span_is(profile_string(profile, type->name), "weight"))
        type->name = profile_add_text(profile, names[unit.family]);
    if (unit.family == UNIT_COUNT && !type->places)
        type->counted_by = index;
    else if (type->counted_by == index)
        type->counted_by = NO_TYPE;
}

static void declare_unit(struct profile *profile, const char *unit, bool unknown_only) {
    bool any_unknown = false;
    for (uint32_t i = 0; i < profile->types.count; i++) {
        if (profile->types.items[i].unit)
            continue;
        declare_type(profile, i, unit);
        any_unknown = true;
    }
    if (!any_unknown && !unknown_only)
        declare_type(profile, profile_default_type(profile), unit);
}

static bool add_periodic_type(struct profile *profile, uint32_t counter, const char *name,
                              const struct unit *base, int64_t period, struct error *error) {
    const uint32_t index = profile_add_type(profile, name, base->name);
    struct sample_type *type = &profile->types.items[index];
    type->total = profile->types.items[counter].total;
    type->places = profile->types.items[counter].places;
    type->counted_by = profile->types.items[counter].counted_by;
    for (size_t i = 0; i < profile->samples.count; i++)
        profile->samples.values.items[index][i] = profile_values(profile, counter)[i];
    profile->default_type = profile->period_type = type->name;
    profile->period_unit = type->unit;
    profile->period = period;
    return profile_multiply_type(profile, index, period, error);
}

static bool declare_period(struct profile *profile, const char *text, struct error *error) {
    int64_t period = 0;
    const bool is_time = quantity_parse_as(span_of(text), UNIT_TIME, &period);
    if ((!is_time && !quantity_parse_as(span_of(text), UNIT_MEMORY, &period)) || period <= 0)
        return error_set(
            error, "--period takes what one sample is worth, such as 500us or 512kB, not \"%s\"",
            text);
    const struct unit base = unit_lookup(span_of(is_time ? "ns" : "B"));
    declare_unit(profile, "count", true);
    if (profile->is_pair) {
        for (uint32_t side = 0; side < 2; side++) {
            declare_type(profile, side, base.name);
            if (!profile_multiply_type(profile, side, period, error))
                return false;
        }
        return true;
    }
    const uint32_t chosen = profile_default_type(profile);
    const struct sample_type *type = &profile->types.items[chosen];
    const uint32_t counter = unit_lookup(profile_string(profile, type->unit)).family == UNIT_COUNT
                                 ? chosen
                                 : type->counted_by;
    if (counter == NO_TYPE)
        return error_set(error, "--period needs counts of samples, and %s is in %s",
                         profile_text(profile, type->name), profile_text(profile, type->unit));
    const char *name = is_time ? "time" : "bytes";
    return add_periodic_type(profile, counter,
                             profile_find_type(profile, name) == NO_TYPE ? name : "period", &base,
                             period, error);
}

bool weights_declare(struct profile *profile, const char *unit, const char *period,
                     struct error *error) {
    if (unit)
        declare_unit(profile, unit, false);
    return !period || declare_period(profile, period, error);
}
