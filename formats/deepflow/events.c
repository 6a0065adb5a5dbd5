#include "formats/deepflow/events.h"

#include "base/buffer.h"
#include "model/limits.h"

const char *const deepflow_gauges[] = {"inuse_objects", "inuse_space", "goroutines",
                                       "mem-inuse",     "hbm-inuse",   NULL};

/* What the unit column would hold, had it been exported. */
static const char *usual_unit(struct span event) {
    static const struct {
        const char *ending, *unit;
    } endings[] = {
        {"on-cpu", "microseconds"}, {"off-cpu", "microseconds"},  {"cpu", "samples"},
        {"itimer", "samples"},      {"wall", "samples"},          {"_objects", "count"},
        {"_count", "count"},        {"goroutines", "count"},      {"_space", "bytes"},
        {"_bytes", "bytes"},        {"_duration", "nanoseconds"},
    };
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_ends_with(event, endings[i].ending))
            return endings[i].unit;
    return "";
}

static struct span true_unit(struct span event, struct span unit) {
    /* DeepFlow stores these as microseconds. */
    if (span_starts_with(event, "mem-") || span_starts_with(event, "hbm-"))
        return SPAN("bytes");
    if (span_is(unit, "objects") || span_is(unit, "goroutines") || span_is(unit, "lock_samples"))
        return SPAN("count");
    span_take_prefix(&unit, "lock_");
    return unit.length ? unit : span_of(usual_unit(event));
}

bool deepflow_is_gauge(struct span event) {
    const char *const *gauge = deepflow_gauges;
    while (*gauge && !span_is(event, *gauge))
        gauge++;
    return *gauge != NULL;
}

uint32_t event_types_resolve(struct event_types *types, struct builder *builder, struct span event,
                             struct span unit, bool is_host_total, struct error *error) {
    unit = true_unit(event, unit);
    const struct event_type wanted = {
        builder_add_string(builder, event.length ? event : SPAN("value")),
        builder_add_string(builder, unit), is_host_total};
    for (uint32_t i = 0; i < types->list.count; i++) {
        const struct event_type *type = &types->list.items[i];
        if (type->event == wanted.event && type->unit == wanted.unit &&
            type->is_host_total == is_host_total)
            return i;
    }
    if (types->list.count == LIMIT_SAMPLE_TYPES) {
        error_format(error, "more event types than the limit of %d", LIMIT_SAMPLE_TYPES);
        return NO_TYPE;
    }
    VECTOR_PUSH(types->list, wanted);
    const bool counts_samples = span_is(unit, "samples");
    const uint32_t type =
        builder_add_type(builder, builder_text(builder, wanted.event),
                         counts_samples ? "count" : builder_text(builder, wanted.unit));
    if (deepflow_is_gauge(event))
        builder_set_gauge(builder, type, true);
    if (counts_samples)
        builder_set_counter(builder, type, type);
    return type;
}

/* Returns whether the type stands apart as a second count of other rows. */
static bool name_type(const struct event_types *types, uint32_t index, struct builder *builder) {
    const struct event_type *type = &types->list.items[index];
    const char *event = builder_text(builder, type->event);
    bool is_second_count = false;
    bool has_other_unit = false;
    for (uint32_t i = 0; i < types->list.count; i++) {
        const struct event_type *other = &types->list.items[i];
        if (i == index || other->event != type->event)
            continue;
        is_second_count |= type->is_host_total && !other->is_host_total;
        has_other_unit |= other->is_host_total == type->is_host_total &&
                          span_compare(builder_string(builder, other->unit),
                                       builder_string(builder, type->unit)) < 0;
    }
    char *name =
        string_format("%s%s%s%s", is_second_count ? "Total:" : "", event, has_other_unit ? ":" : "",
                      has_other_unit ? builder_text(builder, type->unit) : "");
    builder_rename_type(builder, index, name);
    if (is_second_count)
        builder_note(builder, NOTE_INFO,
                     "the service Total counts processes a second time, so its rows are kept apart "
                     "as the sample type %s",
                     name);
    if (has_other_unit)
        builder_note(builder, NOTE_WARNING,
                     "%s comes in several units, so some rows are kept apart as the sample type %s",
                     event, name);
    free(name);
    return is_second_count;
}

void event_types_finish(const struct event_types *types, struct builder *builder) {
    /* The default must not depend on the order of the rows. */
    int best_rank = -1;
    for (uint32_t i = 0; i < types->list.count; i++) {
        const bool is_second_count = name_type(types, i, builder);
        const struct span name = builder_string(builder, builder_type(builder, i)->name);
        const int rank = is_second_count           ? 0
                         : span_is(name, "on-cpu") ? 3
                         : span_is(name, "cpu")    ? 2
                                                   : 1;
        if (rank > best_rank ||
            (rank == best_rank &&
             span_compare(name, builder_string(builder, builder_metadata(builder)->default_type)) <
                 0)) {
            best_rank = rank;
            builder_metadata(builder)->default_type = builder_type(builder, i)->name;
        }
    }
}

void event_types_release(struct event_types *types) {
    VECTOR_RELEASE(types->list);
}
