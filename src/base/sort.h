#pragma once

#include <stddef.h>
#include <stdint.h>

struct keyed_id {
    uint32_t key, id;
};

/* A stable sort by key, in linear time. */
void sort_by_key(struct keyed_id *items, size_t count);
