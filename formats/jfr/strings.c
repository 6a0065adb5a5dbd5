#include "formats/jfr/strings.h"

#include "base/text.h"

enum encoding { NULL_STRING, EMPTY_STRING, POOLED, UTF8, UTF16, LATIN1 };
enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, REPLACEMENT = 0xfffd };

static bool is_surrogate(uint32_t unit, uint32_t half) {
    return (unit & ~UINT32_C(0x3ff)) == half;
}

static uint32_t join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
}

/* The code unit that three bytes would spell if they were a surrogate; else 0. */
static uint32_t spelled_surrogate(struct span text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    return text.length >= 3 && bytes[0] == 0xed
               ? 0xd000 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU)
               : 0;
}

/* The JVM's own UTF-8 spells the halves of a surrogate pair separately. */
static void add_jvm_utf8(struct buffer *out, struct span text) {
    for (size_t at = 0; (at = span_find(text, '\xed')) != SPAN_NOT_FOUND;) {
        const uint32_t high = spelled_surrogate(span_from(text, at));
        const uint32_t low = spelled_surrogate(span_from(text, at + 3));
        const bool is_pair = is_surrogate(high, HIGH_SURROGATE) && is_surrogate(low, LOW_SURROGATE);
        buffer_add(out, span_head(text, is_pair ? at : at + 1));
        if (is_pair)
            text_add_character(out, join_surrogates(high, low));
        text = span_from(text, at + (is_pair ? 6 : 1));
    }
    buffer_add(out, text);
}

static void take_utf16(struct jfr_cursor *cursor, struct buffer *out) {
    for (size_t left = jfr_take_count(cursor); left; left--) {
        uint32_t character = (uint16_t)jfr_take_varint(cursor);
        struct jfr_cursor ahead = *cursor;
        if (left > 1 && is_surrogate(character, HIGH_SURROGATE)) {
            const uint32_t low = (uint16_t)jfr_take_varint(&ahead);
            if (is_surrogate(low, LOW_SURROGATE)) {
                character = join_surrogates(character, low);
                *cursor = ahead;
                left--;
            }
        }
        if (is_surrogate(character, HIGH_SURROGATE) || is_surrogate(character, LOW_SURROGATE))
            character = REPLACEMENT;
        if (out)
            text_add_character(out, character);
    }
}

bool jfr_take_string(struct jfr_cursor *cursor, struct buffer *out, uint64_t *key) {
    const uint8_t encoding = jfr_take_byte(cursor);
    if (encoding == POOLED) {
        *key = jfr_take_varint(cursor);
    } else if (encoding == UTF16) {
        take_utf16(cursor, out);
    } else if (encoding == UTF8 || encoding == LATIN1) {
        const struct span bytes = jfr_take_bytes(cursor, jfr_take_count(cursor));
        if (out && encoding == UTF8)
            add_jvm_utf8(out, bytes);
        for (size_t i = 0; out && encoding == LATIN1 && i < bytes.length; i++)
            text_add_character(out, (uint8_t)bytes.data[i]);
    } else if (encoding != NULL_STRING && encoding != EMPTY_STRING) {
        jfr_give_up(cursor);
    }
    return encoding != POOLED;
}
