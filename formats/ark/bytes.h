#pragma once

#include "base/span.h"

/* The little-endian integer of `size` bytes, at most 8, at `offset`. Bytes past the end read as 0.
 */
static inline uint64_t bytes_integer(struct span bytes, uint64_t offset, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size && offset + i < bytes.length; i++)
        value |= (uint64_t)(unsigned char)bytes.data[offset + i] << 8 * i;
    return value;
}

static inline bool bytes_hold(struct span bytes, uint64_t offset, uint64_t size) {
    return offset <= bytes.length && size <= bytes.length - offset;
}
