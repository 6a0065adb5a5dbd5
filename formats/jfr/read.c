/* Java Flight Recorder files, from the JDK and async-profiler, a chunk at a time. */
#include "formats/jfr/events.h"

#include <inttypes.h>

static enum confidence sniff_jfr(struct span head, bool is_whole) {
    (void)is_whole;
    return span_equals(span_head(head, JFR_MAGIC.length), JFR_MAGIC) ? CONFIDENCE_CERTAIN
                                                                     : CONFIDENCE_NONE;
}

/* Brings the next chunk into the input's window. */
static bool fetch_chunk(struct input *input, struct jfr_chunk *chunk, struct error *error) {
    input_need(input, JFR_HEADER_BYTES);
    if (!jfr_header_parse(input->unread, &chunk->header, error))
        return false;
    if (!input_need(input, chunk->header.size))
        return error_set(error, "it is cut short after %zu of its %" PRIu64 " bytes",
                         input->unread.length, chunk->header.size);
    chunk->start = (const uint8_t *)input->unread.data;
    return true;
}

static void extend_time(struct metadata *meta, const struct jfr_header *header) {
    const int64_t end_ns =
        MAX(meta->start_ns + meta->duration_ns, header->start_ns + header->duration_ns);
    if (!meta->start_ns || header->start_ns < meta->start_ns)
        meta->start_ns = header->start_ns;
    meta->duration_ns = end_ns - meta->start_ns;
}

/* A process that was killed leaves a last chunk that is of no use, after others that are. */
static bool keep_earlier_chunks(struct reader *reader, uint64_t number) {
    if (number == 1 || reader->options->strict)
        return false;
    builder_metadata(reader->builder)->is_damaged = true;
    builder_note(reader->builder, NOTE_WARNING, "%s; only the chunks before it were read",
                 reader->error->text);
    return true;
}

static bool read_chunks(struct jfr_recording *recording) {
    struct reader *reader = recording->reader;
    struct input *input = reader->input;
    for (uint64_t number = 1; number == 1 || input_need(input, 1); number++) {
        struct jfr_chunk chunk = {.offset = input->offset};
        if (!fetch_chunk(input, &chunk, reader->error)) {
            error_prepend(reader->error, "chunk %" PRIu64 " at byte %" PRIu64, number,
                          chunk.offset);
            return keep_earlier_chunks(reader, number);
        }
        const bool ok = jfr_chunk_open(&chunk, reader->error) && jfr_add_events(recording, &chunk);
        jfr_values_release(&chunk.values);
        if (!ok)
            return error_wrap(reader->error, "chunk %" PRIu64, number);
        extend_time(builder_metadata(reader->builder), &chunk.header);
        input_consume(input, chunk.header.size);
    }
    return true;
}

static bool read_jfr(struct reader *reader) {
    struct jfr_recording recording = {.reader = reader};
    return jfr_recording_finish(&recording, read_chunks(&recording));
}

const struct format format_jfr = {
    .name = "jfr",
    .summary = "Java Flight Recorder, from the JDK or async-profiler",
    .sniff = sniff_jfr,
    .read = read_jfr,
    .is_binary = true,
};
