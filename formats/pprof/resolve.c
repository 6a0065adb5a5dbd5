/* Follows the references of a message that has been read whole. */
#include "formats/pprof/message.h"

#include "base/units.h"
#include "formats/pprof/ytprof.h"

#include <inttypes.h>

/* pprof has only integers, so decimal weights are saved in a unit such as "seconds/1000". */
static unsigned take_places(struct span *unit) {
    const size_t slash = span_find_last(*unit, '/');
    struct span divisor = span_from(*unit, slash);
    if (!span_take_prefix(&divisor, "/1") || !divisor.length ||
        !span_equals(divisor, span_head(SPAN("000000000"), divisor.length)))
        return 0;
    unit->length = slash;
    return (unsigned)divisor.length;
}

static bool counts_samples(const struct profile *profile, const struct sample_type *type) {
    static const char *const names[] = {"samples", "sample",      "events",      "cpu",
                                        "wall",    "cpu-samples", "wall-samples"};
    if (type->places || unit_lookup(profile_string(profile, type->unit)).family != UNIT_COUNT)
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(profile_string(profile, type->name), names[i]))
            return true;
    return false;
}

static void resolve_types(const struct pprof_message *message) {
    struct builder *builder = message->builder;
    const uint32_t *strings = message->strings.items;
    uint32_t counter = NO_TYPE;
    for (uint32_t i = 0; i < message->types.count; i++) {
        struct span unit = builder_string(builder, strings[message->types.items[i].unit]);
        const unsigned places = take_places(&unit);
        if (i == builder_profile(builder)->types.count)
            builder_add_type(builder, "", "");
        builder_name_type(builder, i, builder_text(builder, strings[message->types.items[i].type]),
                          builder_text(builder, builder_add_string(builder, unit)));
        builder_set_places(builder, i, places);
        if (counts_samples(builder_profile(builder), builder_type(builder, i)))
            counter = i;
        if (counter == i || unit_lookup(unit).family == UNIT_TIME)
            builder_set_counter(builder, i, counter);
    }
}

static bool check_references(struct pprof_message *message) {
    struct error *error = message->reader->error;
    if (!message->strings.count)
        return error_set(error, "it ends without a string table: the file is cut short");
    if (message->largest_string_index >= message->strings.count) {
        message->offset = message->largest_string_offset;
        return error_set(error,
                         "refers to string %" PRId64
                         ", but the table has only %zu: the file is cut short or corrupt",
                         (int64_t)message->largest_string_index, message->strings.count);
    }
    if (message->stacks.longest_path && !message->rows.slots.count)
        return error_set(
            error,
            "it ends without the locations that its samples refer to: the file is cut short");
    if (message->types.count > LIMIT_SAMPLE_TYPES)
        return error_set(error, "it has more than the limit of %d sample types",
                         LIMIT_SAMPLE_TYPES);
    if (message->has_samples &&
        message->types.count != builder_profile(message->builder)->types.count) {
        message->offset = message->first_sample_offset;
        return error_set(error, "a sample has %zu values for %zu sample types%s",
                         builder_profile(message->builder)->types.count, message->types.count,
                         message->types.count > builder_profile(message->builder)->types.count
                             ? "; were several profiles appended to one file?"
                             : "");
    }
    return true;
}

static void take_comment(struct builder *builder, struct span comment) {
    struct span name = comment;
    const enum timing timing = span_take_prefix(&name, PPROF_LENGTH_COMMENT)  ? TIMING_LENGTH
                               : span_take_prefix(&name, PPROF_CALLS_COMMENT) ? TIMING_CALLS
                                                                              : TIMING_SAMPLED;
    const uint32_t type =
        timing == TIMING_SAMPLED ? NO_TYPE : profile_find_type(builder_profile(builder), name.data);
    if (type != NO_TYPE)
        builder_set_timing(builder, type, timing);
    else if (span_is(comment, PPROF_ESTIMATED_COMMENT))
        builder_metadata(builder)->has_estimated_stacks = true;
    else if (span_is(comment, PPROF_BORROWED_COMMENT))
        builder_metadata(builder)->has_borrowed_files = true;
    else if (comment.length)
        builder_note(builder, NOTE_COMMENT, "%s", comment.data);
}

bool pprof_resolve(struct pprof_message *message) {
    if (!check_references(message))
        return false;
    struct builder *builder = message->builder;
    const uint32_t *strings = message->strings.items;
    resolve_types(message);
    if (!pprof_resolve_samples(message))
        return false;
    builder_metadata(builder)->period_type = strings[message->period_type.type];
    builder_metadata(builder)->period_unit = strings[message->period_type.unit];
    builder_metadata(builder)->drop_frames = strings[message->drop_frames];
    builder_metadata(builder)->keep_frames = strings[message->keep_frames];
    builder_metadata(builder)->default_type = strings[message->default_type];
    for (size_t i = 0; i < message->comments.count; i++)
        take_comment(builder, builder_string(builder, strings[message->comments.items[i]]));
    ytprof_add_notes(builder);
    return true;
}
