#include "formats/jfr/chunk.h"

#include "base/timestamp.h"

#include <inttypes.h>

/* Times stay within this, so that their sums and differences fit too. */
#define LATEST_NS (INT64_MAX / 2)

__extension__ typedef __int128 wide;

static uint64_t big_endian(struct span bytes, size_t offset, size_t length) {
    uint64_t value = 0;
    for (size_t i = 0; i < length; i++)
        value = value << 8 | (uint8_t)bytes.data[offset + i];
    return value;
}

bool jfr_header_parse(struct span bytes, struct jfr_header *header, struct error *error) {
    if (!span_equals(span_head(bytes, 4), span_head(JFR_MAGIC, bytes.length)))
        return error_set(error, "it does not start with \"FLR\", as a chunk does");
    if (bytes.length < JFR_HEADER_BYTES)
        return error_set(error, "it is cut short inside its header");
    const uint64_t major = big_endian(bytes, 4, 2);
    if (major != 1 && major != 2)
        return error_set(
            error,
            "it is in version %" PRIu64 ".%" PRIu64 " of the format; profview reads "
            "versions 1 and 2, which JDK 9 and later and OpenJDK 8u262 and later write",
            major, big_endian(bytes, 6, 2));
    *header = (struct jfr_header){.size = big_endian(bytes, 8, 8),
                                  .metadata_offset = big_endian(bytes, 24, 8),
                                  .start_ns = (int64_t)big_endian(bytes, 32, 8),
                                  .duration_ns = (int64_t)big_endian(bytes, 40, 8),
                                  .start_ticks = (int64_t)big_endian(bytes, 48, 8),
                                  .ticks_per_second = (int64_t)big_endian(bytes, 56, 8)};
    if (!header->metadata_offset || !big_endian(bytes, 16, 8))
        return error_set(error, "it was never finished; stop or dump the recording first");
    if (header->metadata_offset < JFR_HEADER_BYTES || header->metadata_offset >= header->size ||
        header->ticks_per_second <= 0 || (uint64_t)header->start_ns > LATEST_NS ||
        (uint64_t)header->duration_ns > LATEST_NS)
        return error_set(error, "its header is damaged");
    return true;
}

/* False if the event there does not fit in the chunk. */
static bool event_at(const struct jfr_chunk *chunk, const uint8_t *at, struct jfr_event *event) {
    struct jfr_cursor cursor = {at, chunk->values.end, false};
    const size_t room = jfr_left(&cursor);
    const uint64_t size = jfr_take_varint(&cursor);
    event->type_id = jfr_take_varint(&cursor);
    event->offset = chunk->offset + (uint64_t)(at - chunk->start);
    if (cursor.failed || size > room || size < room - jfr_left(&cursor))
        return false;
    event->body = (struct jfr_cursor){cursor.at, at + size, false};
    return true;
}

bool jfr_next_event(const struct jfr_chunk *chunk, struct jfr_event *event) {
    return event_at(chunk, event->body.end ? event->body.end : chunk->start + JFR_HEADER_BYTES,
                    event);
}

bool jfr_chunk_open(struct jfr_chunk *chunk, struct error *error) {
    struct jfr_event event = {0};
    chunk->values.end = chunk->start + chunk->header.size;
    if (!event_at(chunk, chunk->start + chunk->header.metadata_offset, &event) ||
        event.type_id != JFR_METADATA_EVENT)
        return error_set(error, "byte %" PRIu64 ": the metadata is not where the header says",
                         event.offset);
    if (!jfr_metadata_read(&chunk->values.metadata, event.body, error))
        return error_wrap(error, "byte %" PRIu64, event.offset);
    for (event = (struct jfr_event){0}; jfr_next_event(chunk, &event);)
        if (event.type_id == JFR_CHECKPOINT_EVENT &&
            !jfr_add_constants(&chunk->values, event.body, error))
            return error_wrap(error, "byte %" PRIu64, event.offset);
    return event.body.end == chunk->values.end ||
           error_set(error, "byte %" PRIu64 ": the size of an event does not fit its chunk",
                     event.offset);
}

static int64_t saturate(wide nanoseconds) {
    return (int64_t)MAX(MIN(nanoseconds, LATEST_NS), -LATEST_NS);
}

static wide ticks_to_ns(const struct jfr_chunk *chunk, wide ticks) {
    return ticks * NANOSECONDS_PER_SECOND / chunk->header.ticks_per_second;
}

int64_t jfr_time_ns(const struct jfr_chunk *chunk, int64_t ticks) {
    return saturate(chunk->header.start_ns +
                    ticks_to_ns(chunk, (wide)ticks - chunk->header.start_ticks));
}

int64_t jfr_span_ns(const struct jfr_chunk *chunk, struct jfr_value span) {
    const wide amount = jfr_integer(&chunk->values, span);
    return saturate(span.field && span.field->unit_ns ? amount * span.field->unit_ns
                                                      : ticks_to_ns(chunk, amount));
}
