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

static void declare_unit(struct builder *builder, const char *unit, bool unknown_only) {
    bool any_unknown = false;
    for (uint32_t i = 0; i < builder_profile(builder)->types.count; i++) {
        if (builder_type(builder, i)->unit)
            continue;
        declare_type(builder, i, unit);
        any_unknown = true;
    }
    if (!any_unknown && !unknown_only)
        declare_type(builder, profile_default_type(builder_profile(builder)), unit);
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

static bool declare_period(struct builder *builder, const char *text, struct error *error) {
    int64_t period = 0;
    const bool is_time = quantity_parse_as(span_of(text), UNIT_TIME, &period);
    if ((!is_time && !quantity_parse_as(span_of(text), UNIT_MEMORY, &period)) || period <= 0)
        return error_set(
            error, "--period takes what one sample is worth, such as 500us or 512kB, not \"%s\"",
            text);
    const struct unit base = unit_lookup(span_of(is_time ? "ns" : "B"));
    declare_unit(builder, "count", true);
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

bool weights_declare(struct builder *builder, const char *unit, const char *period,
                     struct error *error) {
    if (unit)
        declare_unit(builder, unit, false);
    return !period || declare_period(builder, period, error);
}
