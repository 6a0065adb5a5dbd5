#include "formats/otlp/outline.h"

/* A message's length is written once it ends, in room left for it. */
enum { TAG_BYTES = 2, LENGTH_BYTES = 5 };

void otlp_outline_add_varint(struct otlp_outline *outline, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        buffer_add_byte(&outline->bytes, (char)(value | 0x80));
    buffer_add_byte(&outline->bytes, (char)value);
}

static void write_padded_varint(char *to, size_t length, uint64_t value) {
    for (size_t i = 0; i < length; i++, value >>= 7)
        to[i] = (char)((value & 0x7f) | (i + 1 < length ? 0x80 : 0));
}

size_t otlp_outline_open(struct otlp_outline *outline, uint32_t field, bool is_profile) {
    struct buffer *bytes = &outline->bytes;
    write_padded_varint(buffer_reserve(bytes, TAG_BYTES + LENGTH_BYTES), TAG_BYTES,
                        field << 3 | WIRE_BYTES);
    buffer_set_length(bytes, bytes->length + TAG_BYTES + LENGTH_BYTES);
    if (is_profile)
        VECTOR_PUSH(outline->sample_counts, 0);
    return bytes->length;
}

void otlp_outline_close(struct otlp_outline *outline, size_t start) {
    write_padded_varint(outline->bytes.data + start - LENGTH_BYTES, LENGTH_BYTES,
                        outline->bytes.length - start);
}

struct span otlp_outline_take_back(struct otlp_outline *outline, size_t start) {
    const struct span fields = span_from(buffer_span(&outline->bytes), start);
    buffer_set_length(&outline->bytes, start - TAG_BYTES - LENGTH_BYTES);
    return fields;
}

void otlp_outline_add_sample(struct otlp_outline *outline, struct span sample) {
    spool_put_bytes(&outline->samples, sample);
    VECTOR_LAST(outline->sample_counts)++;
}

bool otlp_outline_check_room(const struct otlp_outline *outline, uint64_t more,
                             struct error *error) {
    return MIN(more, LIMIT_OTLP_OUTLINE_BYTES) + outline->bytes.length < LIMIT_OTLP_OUTLINE_BYTES ||
           error_set(error, "the tables of a request are longer than the limit of %d MiB",
                     LIMIT_OTLP_OUTLINE_BYTES >> 20);
}

void otlp_outline_release(struct otlp_outline *outline) {
    buffer_release(&outline->bytes);
    spool_release(&outline->samples);
    VECTOR_RELEASE(outline->sample_counts);
}
