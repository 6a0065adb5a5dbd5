#include "formats/perf_data/word_map.h"

#include "base/memory.h"

enum { FIRST_SLOTS = 64 };

static uint32_t *put(const struct word_map *map, struct word_slot slot) {
    size_t at = word_map_home(map, slot.word);
    while (map->slots[at].is_used)
        at = (at + 1) & map->mask;
    map->slots[at] = slot;
    return &map->slots[at].id;
}

static void grow(struct word_map *map) {
    const struct word_map old = *map;
    map->mask = old.slots ? old.mask * 2 + 1 : FIRST_SLOTS - 1;
    map->slots = allocate_table(map->mask + 1, sizeof *map->slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].is_used)
            put(map, old.slots[i]);
    free(old.slots);
}

uint32_t *word_map_add(struct word_map *map, uint64_t word) {
    if (!map->slots || map->count >= map->mask / 2)
        grow(map);
    map->count++;
    return put(map, (struct word_slot){word, WORD_MAP_NEW, 1});
}

void word_map_release(struct word_map *map) {
    free(map->slots);
    *map = (struct word_map){0};
}
