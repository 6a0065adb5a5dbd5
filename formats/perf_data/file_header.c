#include "formats/perf_data/file_header.h"

#include "model/limits.h"

#include <inttypes.h>

enum {
    SECTION_BYTES = 16,
    FEATURES_OFFSET = 72,
    HEADER_BYTES = FEATURES_OFFSET + FEATURE_COUNT / 8,
    SMALLEST_ENTRY_BYTES = 64 + SECTION_BYTES,
};

struct section {
    uint64_t offset, size;
};

struct file {
    const struct input *input;
    bool is_swapped;
    /* Sections may overlap, so a small file could otherwise ask for any amount of work. */
    uint64_t bytes_left;
};

static struct section take_section(struct perf_cursor *cursor) {
    struct section section;
    section.offset = perf_take_u64(cursor);
    section.size = perf_take_u64(cursor);
    return section;
}

/* The cursor has overrun if the section is not all there. */
static struct perf_cursor read_section(struct file *file, struct section section,
                                       struct buffer *bytes) {
    buffer_clear(bytes);
    const bool is_whole = section.size <= file->bytes_left &&
                          input_read_at(file->input, section.offset, section.size, bytes);
    file->bytes_left -= bytes->length;
    return (struct perf_cursor){is_whole ? buffer_span(bytes) : SPAN(""), file->is_swapped,
                                !is_whole};
}

static bool read_attrs(struct file *file, struct section section, uint64_t entry_bytes,
                       struct perf_preamble *preamble, struct error *error) {
    if (entry_bytes < SMALLEST_ENTRY_BYTES || !section.size || section.size % entry_bytes)
        return error_set(error,
                         "byte 16: the header is damaged: it has %" PRIu64
                         " bytes of events, of %" PRIu64 " bytes each",
                         section.size, entry_bytes);
    struct buffer entry_buffer = {0};
    struct buffer id_buffer = {0};
    struct perf_cursor entries = read_section(file, section, &entry_buffer);
    bool ok = !entries.has_overrun;
    while (ok && entries.rest.length) {
        struct perf_cursor attr = entries;
        attr.rest = perf_take(&entries, entry_bytes - SECTION_BYTES, 1);
        const struct perf_cursor ids = read_section(file, take_section(&entries), &id_buffer);
        ok = !ids.has_overrun;
        perf_preamble_add_attr(preamble, attr, ids);
    }
    buffer_release(&entry_buffer);
    buffer_release(&id_buffer);
    return ok || error_set(error,
                           "byte %" PRIu64 ": the list of events is cut short or damaged, and "
                           "samples cannot be read without it",
                           section.offset);
}

/* The bits are in words of the recorder's own size. Every perf records the host's name, which tells
 * where the halves of a big-endian word are. */
static bool has_feature(struct perf_cursor bits, enum perf_feature feature) {
    struct perf_cursor first = bits;
    const uint64_t word = perf_take_u64(&first);
    const bool has_short_words = !(word >> FEATURE_HOST & 1) && word >> (32 + FEATURE_HOST) & 1;
    bits = perf_cursor_at(bits, feature / 64 * sizeof(uint64_t));
    return perf_take_u64(&bits) >> (feature % 64 ^ (has_short_words ? 32 : 0)) & 1;
}

/* False if any is missing or damaged. */
static bool read_features(struct file *file, struct perf_cursor bits, uint64_t table_offset,
                          struct perf_preamble *preamble) {
    struct buffer bytes = {0};
    bool are_whole = true;
    for (enum perf_feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!has_feature(bits, feature))
            continue;
        struct perf_cursor entry =
            read_section(file, (struct section){table_offset, SECTION_BYTES}, &bytes);
        struct section section = take_section(&entry);
        const bool is_read = perf_preamble_reads(feature);
        if (!is_read && section.size) /* its last byte shows that it is all there */
            section = (struct section){section.offset + section.size - 1, 1};
        const struct perf_cursor contents = read_section(file, section, &bytes);
        const bool is_there = !entry.has_overrun && !contents.has_overrun;
        /* Until perf ends, the bits of all the features that it knows may be set. */
        are_whole &= is_there && perf_preamble_add_feature(preamble, feature, contents);
        preamble->has_parts |= feature == FEATURE_FOLDER;
        table_offset += entry.has_overrun ? 0 : SECTION_BYTES;
    }
    buffer_release(&bytes);
    return are_whole;
}

static bool parse_header(struct file *file, struct perf_cursor fields,
                         struct perf_preamble *preamble, struct perf_file_header *header,
                         struct error *error) {
    if (fields.has_overrun)
        return error_set(error, "the input is cut short inside the header of perf.data");
    perf_take_u64(&fields); /* the magic */
    const uint64_t header_bytes = perf_take_u64(&fields);
    const uint64_t entry_bytes = perf_take_u64(&fields);
    const struct section attrs = take_section(&fields);
    const struct section data = take_section(&fields);
    take_section(&fields);
    *header = (struct perf_file_header){.data_offset = data.offset, .data_end = UINT64_MAX};
    if (header_bytes < HEADER_BYTES || data.offset < header_bytes ||
        (data.size && __builtin_add_overflow(data.offset, data.size, &header->data_end)))
        return error_set(error,
                         "byte 8: the header is damaged: it has %" PRIu64
                         " bytes, and puts %" PRIu64 " bytes of records at byte %" PRIu64,
                         header_bytes, data.size, data.offset);
    if (!read_attrs(file, attrs, entry_bytes, preamble, error))
        return false;
    header->lacks_features = !read_features(file, fields, header->data_end, preamble);
    return true;
}

bool perf_file_header_read(const struct input *input, bool is_swapped,
                           struct perf_preamble *preamble, struct perf_file_header *header,
                           struct error *error) {
    struct file file = {input, is_swapped, LIMIT_RECORD_BYTES};
    struct buffer bytes = {0};
    const bool ok =
        parse_header(&file, read_section(&file, (struct section){0, HEADER_BYTES}, &bytes),
                     preamble, header, error);
    buffer_release(&bytes);
    return ok;
}
