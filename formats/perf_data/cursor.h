/* Takes numbers off bytes that are in the recorder's order, and need not be aligned. Past the end
 * it gives zeroes, so a whole record is checked once. */
#pragma once

#include "base/span.h"

struct perf_cursor {
    struct span rest;
    bool is_swapped;
    bool has_overrun;
};

static inline uint64_t perf_word_at(const char *bytes, bool is_swapped) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return is_swapped ? __builtin_bswap64(word) : word;
}

/* So many items of a size. */
static inline struct span perf_take(struct perf_cursor *cursor, uint64_t count, size_t size) {
    if (count > cursor->rest.length / size) {
        cursor->has_overrun = true;
        cursor->rest.length = 0;
        return cursor->rest;
    }
    const struct span taken = {cursor->rest.data, count * size};
    cursor->rest = (struct span){taken.data + taken.length, cursor->rest.length - taken.length};
    return taken;
}

static inline uint64_t perf_take_u64(struct perf_cursor *cursor) {
    const struct span bytes = perf_take(cursor, 1, sizeof(uint64_t));
    return bytes.length ? perf_word_at(bytes.data, cursor->is_swapped) : 0;
}

static inline uint32_t perf_take_u32(struct perf_cursor *cursor) {
    uint32_t number = 0;
    const struct span bytes = perf_take(cursor, 1, sizeof number);
    if (bytes.length)
        memcpy(&number, bytes.data, sizeof number);
    return cursor->is_swapped ? __builtin_bswap32(number) : number;
}

static inline uint16_t perf_take_u16(struct perf_cursor *cursor) {
    uint16_t number = 0;
    const struct span bytes = perf_take(cursor, 1, sizeof number);
    if (bytes.length)
        memcpy(&number, bytes.data, sizeof number);
    return cursor->is_swapped ? __builtin_bswap16(number) : number;
}

/* What precedes the padding of NULs. */
static inline struct span perf_unpadded(struct span text) {
    return span_head(text, span_find(text, '\0'));
}

/* A length, and text padded to it. */
static inline struct span perf_take_string(struct perf_cursor *cursor) {
    return perf_unpadded(perf_take(cursor, perf_take_u32(cursor), 1));
}

/* Another cursor, that starts so far into this one. */
static inline struct perf_cursor perf_cursor_at(struct perf_cursor cursor, size_t offset) {
    cursor.rest = span_from(cursor.rest, offset);
    return cursor;
}
