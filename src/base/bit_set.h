/* Flags by index, for tables that are read at random and would not stay in the cache as bools. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum { BITS_IN_A_WORD = 64 };

/* None is set. The caller frees it. */
static inline uint64_t *bit_set_new(size_t count) {
    return allocate_zeroed(count / BITS_IN_A_WORD + 1, sizeof(uint64_t));
}

static inline void bit_set_add(uint64_t *set, size_t index) {
    set[index / BITS_IN_A_WORD] |= UINT64_C(1) << index % BITS_IN_A_WORD;
}

/* NULL is an empty set. */
static inline bool bit_set_has(const uint64_t *set, size_t index) {
    return set && set[index / BITS_IN_A_WORD] >> index % BITS_IN_A_WORD & 1;
}
