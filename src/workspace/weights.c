#include "workspace/weights.h"

#include "base/units.h"

static void declare_type(struct builder *builder, uint32_t index, const char *unit_name) {
    static const char *const names[] = {[UNIT_UNKNOWN] = "weight",
                                        [UNIT_COUNT] = "samples",
                                        [UNIT_TIME] = "time",
                                        [UNIT_MEMORY] = "bytes"};
    const struct sample_type *type = builder_type(builder, index);
    const struct unit unit = unit_lookup(span_of(unit_name));
    builder_set_unit(builder, index, unit.name ? unit.name : unit_name);
    if (span_is(builder_string(builder, type->name), "weight"))
        builder_rename_type(builder, index, names[unit.family]);
    if (unit.family == UNIT_COUNT && !type->places)
        builder_set_counter(builder, index, index);
    else if (type->counted_by == index)
        builder_set_counter(builder, index, NO_TYPE);
}

static bool declare_unknown_units(struct builder *builder, const char *unit) {
    bool any_unknown = false;
    for (uint32_t i = 0; i < builder_profile(builder)->types.count; i++) {
        if (builder_type(builder, i)->unit)
            continue;
        declare_type(builder, i, unit);
        any_unknown = true;
    }
    return any_unknown;
}

bool weights_declare_unit(struct builder *builder, const char *unit, struct error *error) {
    const uint32_t index = profile_default_type(builder_profile(builder));
    if (declare_unknown_units(builder, unit) || index == NO_TYPE)
        return true;
    const struct sample_type *type = builder_type(builder, index);
    const struct unit given = unit_lookup(span_of(unit));
    const struct unit own = unit_lookup(builder_string(builder, type->unit));
    if (given.name ? given.family != own.family || given.size != own.size
                   : !span_is(builder_string(builder, type->unit), unit))
        return error_set(error, "--unit %s does not apply: the input says that %s is in %s", unit,
                         builder_text(builder, type->name), builder_text(builder, type->unit));
    declare_type(builder, index, unit);
    return true;
}

static bool apply_period(struct builder *builder, uint32_t index, const struct unit *base,
                         int64_t period, struct error *error) {
    struct metadata *meta = builder_metadata(builder);
    builder_set_unit(builder, index, base->name);
    meta->period_unit = builder_type(builder, index)->unit;
    meta->default_type = meta->period_type = builder_type(builder, index)->name;
    meta->period = period;
    return builder_multiply_type(builder, index, period, error);
}

/* The sides stay the first two types, and their counts follow for the test against noise. */
static bool apply_period_to_pair(struct builder *builder, const struct unit *base, int64_t period,
                                 struct error *error) {
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t counts =
            builder_copy_type(builder, side, side ? "after_samples" : "before_samples");
        if (builder_type(builder, side)->counted_by != NO_TYPE) {
            builder_set_counter(builder, side, counts);
            builder_set_counter(builder, counts, counts);
        }
        if (!apply_period(builder, side, base, period, error))
            return false;
    }
    return true;
}

bool weights_declare_period(struct builder *builder, const char *text, struct error *error) {
    int64_t period = 0;
    const bool is_time = quantity_parse_as(span_of(text), UNIT_TIME, &period);
    if ((!is_time && !quantity_parse_as(span_of(text), UNIT_MEMORY, &period)) || period <= 0)
        return error_set(
            error, "--period takes what one sample is worth, such as 500us or 512kB, not \"%s\"",
            text);
    const struct unit base = unit_lookup(span_of(is_time ? "ns" : "B"));
    declare_unknown_units(builder, "count");
    if (builder_metadata(builder)->is_pair)
        return apply_period_to_pair(builder, &base, period, error);
    const uint32_t chosen = profile_default_type(builder_profile(builder));
    const struct sample_type *type = builder_type(builder, chosen);
    const uint32_t counter = unit_lookup(builder_string(builder, type->unit)).family == UNIT_COUNT
                                 ? chosen
                                 : type->counted_by;
    if (counter == NO_TYPE)
        return error_set(error, "--period needs counts of samples, and %s is in %s",
                         builder_text(builder, type->name), builder_text(builder, type->unit));
    const char *name = is_time ? "time" : "bytes";
    return apply_period(
        builder,
        builder_copy_type(builder, counter,
                          profile_find_type(builder_profile(builder), name) == NO_TYPE ? name
                                                                                       : "period"),
        &base, period, error);
}
