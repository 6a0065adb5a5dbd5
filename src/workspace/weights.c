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

static uint32_t copy_type(struct profile *profile, uint32_t from, const char *name) {
    const uint32_t index = profile_add_type(profile, name, "");
    const uint32_t own_name = profile->types.items[index].name;
    profile->types.items[index] = profile->types.items[from];
    profile->types.items[index].name = own_name;
    for (size_t i = 0; i < profile->samples.count; i++)
        profile->samples.values.items[index][i] = profile_values(profile, from)[i];
    return index;
}

static bool apply_period(struct profile *profile, uint32_t index, const struct unit *base,
                         int64_t period, struct error *error) {
    struct sample_type *type = &profile->types.items[index];
    profile->period_unit = type->unit = profile_add_text(profile, base->name);
    profile->default_type = profile->period_type = type->name;
    profile->period = period;
    return profile_multiply_type(profile, index, period, error);
}

/* The sides stay the first two types, and their counts follow for the test against noise. */
static bool apply_period_to_pair(struct profile *profile, const struct unit *base, int64_t period,
                                 struct error *error) {
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t counts = copy_type(profile, side, side ? "after_samples" : "before_samples");
        struct sample_type *types = profile->types.items;
        if (types[side].counted_by != NO_TYPE)
            types[side].counted_by = types[counts].counted_by = counts;
        if (!apply_period(profile, side, base, period, error))
            return false;
    }
    return true;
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
    if (profile->is_pair)
        return apply_period_to_pair(profile, &base, period, error);
    const uint32_t chosen = profile_default_type(profile);
    const struct sample_type *type = &profile->types.items[chosen];
    const uint32_t counter = unit_lookup(profile_string(profile, type->unit)).family == UNIT_COUNT
                                 ? chosen
                                 : type->counted_by;
    if (counter == NO_TYPE)
        return error_set(error, "--period needs counts of samples, and %s is in %s",
                         profile_text(profile, type->name), profile_text(profile, type->unit));
    const char *name = is_time ? "time" : "bytes";
    return apply_period(
        profile,
        copy_type(profile, counter, profile_find_type(profile, name) == NO_TYPE ? name : "period"),
        &base, period, error);
}

bool weights_declare(struct profile *profile, const char *unit, const char *period,
                     struct error *error) {
    if (unit)
        declare_unit(profile, unit, false);
    return !period || declare_period(profile, period, error);
}
