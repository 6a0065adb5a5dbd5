/* By node of a folded tree: the most times that it stands for. New pages are a large part of the
 * cost of folding, so a count takes one byte unless it is large. A zeroed table says 1 for all. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

struct repeats {
    uint8_t *few;   /* 0 for once, and UINT8_MAX for as many as `many` says */
    uint32_t *many; /* its other pages are never touched */
};

static inline struct repeats repeats_new(size_t node_count) {
    return (struct repeats){allocate_zeroed(node_count, sizeof(uint8_t)),
                            allocate_unused(node_count, sizeof(uint32_t))};
}

static inline uint32_t repeats_of(struct repeats repeats, uint32_t node) {
    const uint8_t few = repeats.few ? repeats.few[node] : 0;
    return few == UINT8_MAX ? repeats.many[node] : MAX(few, 1U);
}

static inline void repeats_raise(struct repeats repeats, uint32_t node, uint32_t count) {
    if (count >= UINT8_MAX)
        repeats.many[node] = MAX(repeats.many[node], count);
    repeats.few[node] = (uint8_t)MAX(repeats.few[node], MIN(count, UINT8_MAX));
}

static inline void repeats_release(struct repeats repeats) {
    free(repeats.few);
    free(repeats.many);
}
