/* A map from 64-bit words to ids, where a lookup touches one cache line. A zeroed map is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WORD_MAP_NEW UINT32_MAX

struct word_slot {
    uint64_t word;
    uint32_t id;
    uint32_t is_used;
};

struct word_map {
    struct word_slot *slots;
    size_t mask, count;
};

static inline size_t word_map_home(const struct word_map *map, uint64_t word) {
    return (word ^ word >> 29) * 0x9e3779b97f4a7c15U >> 32 & map->mask;
}

uint32_t *word_map_add(struct word_map *map, uint64_t word);

/* The id of a new word is WORD_MAP_NEW, and the caller must replace it. */
static inline uint32_t *word_map_slot(struct word_map *map, uint64_t word) {
    for (size_t at = word_map_home(map, word); map->slots && map->slots[at].is_used;
         at = (at + 1) & map->mask)
        if (map->slots[at].word == word)
            return &map->slots[at].id;
    return word_map_add(map, word);
}

/* GCC takes a function that only fetches for one with no effect, and drops calls of it. */
__attribute__((always_inline)) static inline void word_map_foresee(const struct word_map *map,
                                                                   uint64_t word) {
    if (map->slots)
        __builtin_prefetch(&map->slots[word_map_home(map, word)]);
}

void word_map_release(struct word_map *map);
