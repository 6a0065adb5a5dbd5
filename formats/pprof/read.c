/* pprof: walks the top-level fields as a stream. */
#include "formats/pprof/message.h"

#include "base/timestamp.h"
#include "model/join.h"

#include <inttypes.h>

enum { FIELDS_TO_BE_SURE = 4, MOST_SNIFFED = 100, OPENING_BYTES = 16 };
/* Go writes a few locations between its samples, but hardly so many in a row. */
enum { FIELDS_AFTER_LAST_SAMPLE = 256 };

static bool is_well_formed(struct span message) {
    for (struct wire_field field; message.length;)
        if (wire_take_field(&message, &field) != WIRE_OK)
            return false;
    return true;
}

static enum confidence sniff_pprof(struct span head, bool is_whole) {
    (void)is_whole;
    size_t messages = 0;
    size_t known = 0;
    bool has_empty_string = false;
    for (struct wire_field field;
         (known < FIELDS_TO_BE_SURE || !messages) && known < MOST_SNIFFED &&
         wire_take_field(&head, &field) == WIRE_OK && pprof_field_has_right_type(&field);) {
        const bool is_message = field.number < PPROF_STRING || field.number == PPROF_PERIOD_TYPE;
        if (is_message && !is_well_formed(field.bytes))
            break;
        messages += is_message && !sniff_is_text(field.bytes);
        has_empty_string |= field.number == PPROF_STRING && !field.bytes.length;
        known += field.number < PPROF_FIELD_END;
    }
    if (!messages && !has_empty_string)
        return CONFIDENCE_NONE;
    return known >= FIELDS_TO_BE_SURE ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY;
}

static void message_release(struct pprof_message *message) {
    VECTOR_RELEASE(message->strings);
    VECTOR_RELEASE(message->types);
    VECTOR_RELEASE(message->mappings);
    VECTOR_RELEASE(message->functions);
    id_index_release(&message->rows.index);
    VECTOR_RELEASE(message->rows.slots);
    for (size_t i = 0; i < message->site_blocks.count; i++)
        free(message->site_blocks.items[i]);
    VECTOR_RELEASE(message->site_blocks);
    VECTOR_RELEASE(message->lines);
    VECTOR_RELEASE(message->comments);
    intern_release(&message->raw_labels);
    pprof_stacks_release(&message->stacks);
}

/* Reads until the next field is whole, without consuming it, and gives its size. */
static bool peek_field(struct pprof_message *message, struct wire_field *field, size_t *size) {
    struct reader *reader = message->reader;
    struct input *input = reader->input;
    for (;;) {
        struct span rest = input->unread;
        const enum wire_status status = wire_take_field(&rest, field);
        if (status == WIRE_INVALID || (field->number && !pprof_field_has_right_type(field)))
            return error_set(reader->error,
                             "no field of a pprof profile starts here: the file is corrupt");
        *size = input->unread.length - rest.length;
        if (status == WIRE_OK)
            return true;
        if (field->value > LIMIT_RECORD_BYTES)
            return error_set(reader->error,
                             "a field claims %" PRIu64 " bytes, past the limit of %d MiB",
                             field->value, LIMIT_RECORD_BYTES >> 20);
        if (!pprof_flush_samples(message))
            return false;
        if (!input_more(input))
            return error_set(reader->error, "it ends inside a field: the file is cut short");
    }
}

/* The first field of a message. */
struct opening {
    uint32_t number;
    char bytes[OPENING_BYTES];
    size_t length;
};

/* Protobuf has no mark between messages. Another has begun if a field comes that only a beginning
 * explains, and this one lacks nothing. */
static bool is_beginning(const struct pprof_message *message, const struct opening *opening,
                         const struct wire_field *field) {
    if (!message->types.count || (message->has_samples && !message->rows.slots.count))
        return false;
    if (field->number == PPROF_TIME)
        return builder_metadata(message->builder)->start_ns != 0;
    if (field->number == PPROF_STRING && field->bytes.length)
        return false;
    if (input_at_member(message->reader->input))
        return field->number == opening->number || field->number == PPROF_SAMPLE_TYPE;
    return message->has_samples && field->number == opening->number &&
           (field->number == PPROF_SAMPLE_TYPE || field->number == PPROF_PERIOD_TYPE) &&
           span_equals(field->bytes, (struct span){opening->bytes, opening->length});
}

/* Most of a file is samples in a row, of which only the lengths are needed here. It stops at
 * anything else, and at what may begin another message. */
static bool take_samples(struct pprof_message *message, const struct opening *opening) {
    enum { SAMPLE_TAG = PPROF_SAMPLE << 3 | WIRE_BYTES, FETCH_AHEAD = 1024, LINE_BYTES = 64 };
    struct input *input = message->reader->input;
    while (opening->number != PPROF_SAMPLE || !message->types.count || !message->rows.slots.count) {
        struct span rest = span_from(input->unread, 1);
        uint64_t length = 0;
        if (!rest.length || input->unread.data[0] != SAMPLE_TAG ||
            wire_take_varint(&rest, &length) != WIRE_OK || length > rest.length)
            break;
        /* Another core wrote these. */
        __builtin_prefetch(rest.data + FETCH_AHEAD);
        __builtin_prefetch(rest.data + FETCH_AHEAD + LINE_BYTES);
        message->offset = input->offset;
        if (!pprof_take_sample(message, (struct span){rest.data, length}))
            return false;
        input_consume(input, input->unread.length - rest.length + length);
    }
    return true;
}

static bool read_fields(struct pprof_message *message) {
    struct input *input = message->reader->input;
    struct opening opening = {0};
    for (size_t table_fields = 0;;) {
        message->offset = input->offset;
        if (!input->unread.length && !pprof_flush_samples(message))
            return false;
        if (!input->unread.length && !input_more(input))
            return true;
        struct wire_field field;
        size_t size = 0;
        if (!peek_field(message, &field, &size))
            return false;
        if (!opening.number) {
            opening = (struct opening){.number = field.number,
                                       .length = MIN(field.bytes.length, OPENING_BYTES)};
            memcpy(opening.bytes, field.bytes.data, opening.length);
        } else if (is_beginning(message, &opening, &field)) {
            if (!pprof_flush_samples(message))
                return false;
            if (message->largest_string_index < message->strings.count)
                return true;
        }
        if (!(field.number == PPROF_SAMPLE ? pprof_take_sample(message, field.bytes)
                                           : pprof_take_table_field(message, &field)))
            return false;
        input_consume(input, size);
        table_fields = field.number == PPROF_SAMPLE ? 0 : table_fields + 1;
        if (!table_fields && !take_samples(message, &opening))
            return false;
        if (table_fields == FIELDS_AFTER_LAST_SAMPLE) {
            if (!pprof_flush_samples(message))
                return false;
            pprof_stacks_foresee_end(&message->stacks);
        }
    }
}

/* In a folder of small files, growing these from nothing is a cost for each. */
static void expect_tables(struct pprof_message *message, uint64_t file_bytes) {
    enum { BYTES_AN_ENTRY = 16, LARGEST_SMALL_FILE = 64 << 10 };
    if (file_bytes > LARGEST_SMALL_FILE)
        return;
    const size_t count = file_bytes / BYTES_AN_ENTRY;
    VECTOR_RESERVE(message->strings, count);
    VECTOR_RESERVE(message->functions, count);
    VECTOR_RESERVE(message->rows.slots, count);
    builder_expect_strings(message->builder, count / 2);
}

static bool read_message(struct reader *reader, struct builder *builder) {
    struct pprof_message message = {.reader = reader, .builder = builder, .rows = NO_LOCATION_ROWS};
    pprof_stacks_start(&message.stacks, builder, reader->monitor->bytes_expected);
    /* The size of a file says nothing of a profile that was appended to another. */
    if (builder == reader->builder)
        pprof_stacks_reserve(&message.stacks, reader->monitor->bytes_expected);
    expect_tables(&message, reader->monitor->bytes_expected);
    bool ok = read_fields(&message);
    /* A sample that still waits may have an earlier fault. */
    ok = pprof_flush_samples(&message) && ok;
    pprof_forget_samples(&message);
    input_release_if_done(reader->input);
    ok = ok && pprof_resolve(&message);
    message_release(&message);
    return ok || error_wrap(reader->error, "byte %" PRIu64 " of the pprof data", message.offset);
}

static bool add_snapshot(struct reader *reader, struct builder *series,
                         const struct profile *profile) {
    const size_t number = builder_profile(series)->snapshots.count + 1;
    const int64_t time_ns =
        profile->meta.start_ns ? profile->meta.start_ns : (int64_t)number * NANOSECONDS_PER_SECOND;
    /* Snapshots of one moment would be added, and a heap counted twice. */
    const struct join_options options = {
        .as_snapshot = true,
        .snapshot_time_ns = profile_unused_snapshot_time(builder_profile(series), time_ns)};
    return builder_join(series, profile, &options, reader->error) ||
           error_wrap(reader->error, "profile %zu in this file", number);
}

/* Profiles appended to one file are snapshots in time. */
static bool read_series(struct reader *reader) {
    struct builder *series = builder_new();
    bool ok = add_snapshot(reader, series, builder_profile(reader->builder));
    while (ok && reader->input->unread.length) {
        struct builder *next = builder_new();
        ok = read_message(reader, next) && add_snapshot(reader, series, builder_profile(next));
        builder_free(next);
    }
    builder_note(series, NOTE_INFO, "the file holds %zu profiles, read as a series of snapshots",
                 builder_profile(series)->snapshots.count);
    builder_free(reader->builder);
    reader->builder = series;
    return ok;
}

static bool read_pprof(struct reader *reader) {
    return read_message(reader, reader->builder) &&
           (!reader->input->unread.length || read_series(reader));
}

const struct format format_pprof = {
    .name = "pprof",
    .summary = "pprof protobuf, from any producer",
    .sniff = sniff_pprof,
    .read = read_pprof,
    .is_binary = true,
};
