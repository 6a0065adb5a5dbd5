/* Reads the integers of a flight recording. Reading past the end gives zeroes and sets `failed`,
 * so a caller checks once, after a whole record. */
#pragma once

#include "base/span.h"

struct jfr_cursor {
    const uint8_t *at, *end;
    bool failed;
};

static inline size_t jfr_left(const struct jfr_cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

static inline void jfr_give_up(struct jfr_cursor *cursor) {
    cursor->at = cursor->end;
    cursor->failed = true;
}

static inline uint8_t jfr_take_byte(struct jfr_cursor *cursor) {
    if (cursor->at < cursor->end)
        return *cursor->at++;
    cursor->failed = true;
    return 0;
}

/* Seven bits to a byte, lowest first; a ninth byte holds eight. */
static inline uint64_t jfr_take_varint(struct jfr_cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
        const uint8_t byte = jfr_take_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)jfr_take_byte(cursor) << 56;
}

/* A number of things that follow, each of at least one byte. */
static inline size_t jfr_take_count(struct jfr_cursor *cursor) {
    const uint64_t count = jfr_take_varint(cursor);
    if (count <= jfr_left(cursor))
        return (size_t)count;
    jfr_give_up(cursor);
    return 0;
}

static inline struct span jfr_take_bytes(struct jfr_cursor *cursor, size_t length) {
    if (length > jfr_left(cursor)) {
        jfr_give_up(cursor);
        return SPAN("");
    }
    cursor->at += length;
    return (struct span){(const char *)cursor->at - length, length};
}
