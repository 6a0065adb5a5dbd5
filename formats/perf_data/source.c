#include "formats/perf_data/source.h"

#include "base/system/libzstd.h"
#include "model/limits.h"

enum { UNPACK_BYTES = 256 << 10 };

#define TOO_SHORT "a record is shorter than its own header"

static enum perf_source_step stop(struct perf_source *source, const char *flaw, bool is_cut) {
    source->flaw = flaw;
    source->is_cut = is_cut;
    return SOURCE_ENDED;
}

static enum perf_source_step starve(struct perf_source *source) {
    if (!source->input->ended)
        return SOURCE_NEEDS_INPUT;
    if (source->input->unread.length || source->bytes_to_skip ||
        source->unpacked_taken < source->unpacked.length)
        return stop(source, "it ends inside a record", true);
    return source->end == UINT64_MAX ? SOURCE_ENDED
                                     : stop(source, "its header promises more records", true);
}

/* All the packed records of a source make one zstd stream, which is flushed but never ended. */
static const char *unpack(struct perf_source *source) {
    struct buffer *unpacked = &source->unpacked;
    if (source->unpacked_taken) {
        const size_t left = unpacked->length - source->unpacked_taken;
        memmove(unpacked->data, unpacked->data + source->unpacked_taken, left);
        buffer_set_length(unpacked, left);
        source->unpacked_taken = 0;
    }
    if (!source->zstd)
        source->zstd = libzstd()->ZSTD_createDCtx();
    if (!source->zstd)
        memory_exhausted();
    ZSTD_inBuffer in = {source->packed.data, source->packed.length, 0};
    ZSTD_outBuffer out = {buffer_reserve(unpacked, UNPACK_BYTES), UNPACK_BYTES, 0};
    if (libzstd()->ZSTD_isError(libzstd()->ZSTD_decompressStream(source->zstd, &out, &in)))
        return "compressed records cannot be unpacked";
    const size_t bytes = libzstd()->ZSTD_sizeof_DCtx(source->zstd);
    if (bytes > source->zstd_bytes) {
        memory_admit(bytes - source->zstd_bytes);
        source->zstd_bytes = bytes;
    }
    buffer_set_length(unpacked, unpacked->length + out.pos);
    source->packed = span_from(source->packed, in.pos);
    source->may_unpack_more = source->packed.length || out.pos == out.size;
    return NULL;
}

static enum perf_source_step next_unpacked(struct perf_source *source, struct perf_record *record) {
    for (;;) {
        const struct span rest = span_from(buffer_span(&source->unpacked), source->unpacked_taken);
        if (rest.length >= RECORD_HEADER_BYTES) {
            *record = perf_record_at(rest, source->is_swapped);
            if (record->size < RECORD_HEADER_BYTES)
                return stop(source, TOO_SHORT, false);
            if (record->size <= rest.length) {
                source->unpacked_taken += record->size;
                return SOURCE_RECORD;
            }
        }
        if (!source->may_unpack_more)
            return SOURCE_NEEDS_INPUT;
        const char *flaw = unpack(source);
        if (flaw)
            return stop(source, flaw, false);
    }
}

/* Two kinds of record are followed by bytes that their size leaves out. */
static enum perf_source_step next_stored(struct perf_source *source, struct perf_record *record) {
    struct input *input = source->input;
    if (source->bytes_to_skip) {
        const size_t skipped = MIN(source->bytes_to_skip, input->unread.length);
        input_consume(input, skipped);
        source->bytes_to_skip -= skipped;
    }
    if (input->offset >= source->end)
        return source->unpacked_taken < source->unpacked.length
                   ? stop(source, "the compressed records end inside one", true)
                   : SOURCE_ENDED;
    if (input->unread.length < RECORD_HEADER_BYTES)
        return starve(source);
    *record = perf_record_at(input->unread, source->is_swapped);
    struct perf_cursor body = record->body;
    const size_t attached = record->type == RECORD_TRACING_DATA ? perf_take_u32(&body) : 0;
    const size_t size = record->size + attached;
    if (record->size < RECORD_HEADER_BYTES)
        return stop(source, TOO_SHORT, false);
    if (size > source->end - input->offset || size > LIMIT_RECORD_BYTES)
        return stop(source, "a record is longer than there is room for", false);
    if (size > input->unread.length)
        return starve(source);
    if (record->type == RECORD_TRACING_DATA)
        record->body.rest = (struct span){input->unread.data + record->size, attached};
    if (record->type == RECORD_AUXTRACE)
        source->bytes_to_skip = perf_take_u64(&body);
    input_consume(input, size);
    return SOURCE_RECORD;
}

enum perf_source_step perf_source_next(struct perf_source *source, struct perf_record *record) {
    for (;;) {
        enum perf_source_step step = source->may_unpack_more || source->unpacked.length
                                         ? next_unpacked(source, record)
                                         : SOURCE_NEEDS_INPUT;
        if (step != SOURCE_NEEDS_INPUT)
            return step;
        step = next_stored(source, record);
        if (step != SOURCE_RECORD ||
            (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2))
            return step;
        const uint64_t length =
            record->type == RECORD_COMPRESSED2 ? perf_take_u64(&record->body) : SIZE_MAX;
        source->packed = span_head(record->body.rest, length);
        source->may_unpack_more = true;
    }
}

void perf_source_release(struct perf_source *source) {
    if (source->zstd)
        libzstd()->ZSTD_freeDCtx(source->zstd);
    buffer_release(&source->unpacked);
}
