#pragma once

#include <stddef.h>
#include <stdint.h>

struct keyed_id {
    uint32_t key, id;
};

/* A stable sort by key, in linear time. */
void sort_by_key(struct keyed_id *items, size_t count);
/* The same for keys whose ids are their indexes. The caller frees the result. */
struct keyed_id *sort_indexes(const uint32_t *keys, size_t count);

/* The first of a sorted range whose key is at least `key`; else `end`. Quickest near the start. */
uint32_t sorted_seek(const struct keyed_id *items, uint32_t first, uint32_t end, uint32_t key);
