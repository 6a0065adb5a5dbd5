#include "formats/deepflow/stacks.h"

#include "base/system/libzstd.h"
#include "base/text.h"
#include "formats/common/text_stacks.h"
#include "formats/deepflow/columns.h"
#include "model/limits.h"

#define ZSTD_START "\x28\xb5\x2f\xfd"
/* With less room than this, zstd takes a slower path. */
enum { FIRST_ROOM_BYTES = 256 << 10 };

enum frame_kind deepflow_frame_kind(struct span name) {
    if (name.length < 4 || name.data[0] != '[' || !span_starts_with(span_from(name, 2), "] "))
        return FRAME_PLAIN;
    switch (name.data[1]) {
    case 'p':
    case 't':
        return FRAME_THREAD;
    case 'k':
        return FRAME_KERNEL;
    case 'l':
        return FRAME_LIBRARY;
    case 'c':
        return FRAME_GPU;
    default:
        return FRAME_PLAIN;
    }
}

static bool is_hex_digit(char c) {
    return (unsigned char)(c - '0') < 10 || (unsigned char)((c | 0x20) - 'a') < 6;
}

static unsigned hex_digit_value(char c) {
    return ((unsigned char)c & 15U) + 9 * ((unsigned char)c >> 6);
}

static bool decode_hex(struct span text, struct buffer *out) {
    if (text.length % 2 || !text.length || !is_hex_digit(text.data[0]))
        return false;
    buffer_clear(out);
    char *bytes = buffer_reserve(out, text.length / 2);
    /* Digits and letters come at random, so the loop must not branch on them. */
    unsigned digit_count = 0;
    for (size_t i = 0; i < text.length / 2; i++) {
        const char high = text.data[2 * i];
        const char low = text.data[2 * i + 1];
        digit_count += (unsigned)is_hex_digit(high) + (unsigned)is_hex_digit(low);
        bytes[i] = (char)(hex_digit_value(high) << 4 | hex_digit_value(low));
    }
    buffer_set_length(out, text.length / 2);
    return digit_count == text.length;
}

static bool is_readable(struct span text) {
    while (text.length) {
        const uint32_t character = text_take_character(&text);
        if (character == TEXT_INVALID ||
            (character < ' ' && character != '\t' && character != '\n'))
            return false;
    }
    return true;
}

/* A function may be called "face", so hex must stand for zstd or for text to be taken as hex. */
static struct span without_hex(struct span cell, struct buffer *storage) {
    struct span digits = span_trim(cell);
    const bool is_marked = span_take_prefix(&digits, "0x") || span_take_prefix(&digits, "\\x");
    if (!decode_hex(digits, storage))
        return cell;
    const struct span bytes = buffer_span(storage);
    return span_starts_with(bytes, ZSTD_START) || (!is_marked && is_readable(bytes)) ? bytes : cell;
}

/* The start of zstd after its high bytes were replaced, dropped, recoded or spelled out. */
static bool is_destroyed(struct span cell) {
    static const char *const starts[] = {"(\ufffd/", "(\u00b5/", "(\u03bc/", "(?/?",
                                         "(\xb5/",   "(\\xb5/",  "(\\xB5/",  "KLUv/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(cell, starts[i]))
            return true;
    return span_starts_with(cell, "(/") && !is_readable(cell);
}

/* The frame need not declare its size, so the room grows until it fits. */
static enum stack_status decompress(struct stack_decoder *decoder, struct span bytes,
                                    struct buffer *out) {
    if (!decoder->zstd)
        decoder->zstd = libzstd()->ZSTD_createDCtx();
    if (!decoder->zstd)
        memory_exhausted();
    for (size_t room = FIRST_ROOM_BYTES; room <= LIMIT_RECORD_BYTES; room *= 4) {
        const size_t length = libzstd()->ZSTD_decompressDCtx(
            decoder->zstd, buffer_reserve(out, room), room, bytes.data, bytes.length);
        if (!libzstd()->ZSTD_isError(length)) {
            buffer_set_length(out, out->length + length);
            return STACK_READ;
        }
        if (libzstd()->ZSTD_getErrorCode(length) != ZSTD_error_dstSize_tooSmall)
            return STACK_BAD_ZSTD;
    }
    return STACK_TOO_LARGE;
}

enum stack_status stack_decode(struct stack_decoder *decoder, struct cell cell,
                               struct buffer *out) {
    const struct span bytes = without_hex(cell_text(cell, &decoder->unescaped), &decoder->bytes);
    const size_t start = out->length;
    enum stack_status status = STACK_READ;
    if (span_starts_with(bytes, ZSTD_START))
        status = decompress(decoder, bytes, out);
    else if (is_destroyed(bytes))
        status = STACK_DESTROYED;
    else if (span_starts_with(bytes, "28B52FFD") || span_starts_with(bytes, "28b52ffd"))
        status = STACK_BAD_HEX;
    else
        buffer_add(out, bytes);
    if (text_stack_depth_bound(span_from(buffer_span(out), start)) > LIMIT_STACK_DEPTH)
        status = STACK_TOO_DEEP;
    if (status != STACK_READ)
        buffer_set_length(out, start);
    return status;
}

void stack_decoder_release(struct stack_decoder *decoder) {
    if (decoder->zstd)
        libzstd()->ZSTD_freeDCtx(decoder->zstd);
    buffer_release(&decoder->unescaped);
    buffer_release(&decoder->bytes);
}

void stack_explain(enum stack_status status, struct error *error) {
    if (status == STACK_DESTROYED)
        error_format(error, "the compressed stack was destroyed by being saved as text; export it "
                            "as hex: " DEEPFLOW_SAFE_QUERY);
    else if (status == STACK_TOO_LARGE)
        error_format(error, "the stack expands past the limit of %d MiB", LIMIT_RECORD_BYTES >> 20);
    else if (status == STACK_TOO_DEEP)
        error_format(error, "the stack is deeper than the limit of %d frames", LIMIT_STACK_DEPTH);
    else
        error_format(error, "the stack's %s is damaged or cut short",
                     status == STACK_BAD_HEX ? "hex" : "zstd data");
}
