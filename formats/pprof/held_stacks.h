/* The stacks of a small profile are held until it ends, and then sorted. */
#pragma once

#include "base/buffer.h"
#include "base/pool.h"
#include "base/sort.h"
#include "base/vector.h"

/* Reversed, a varint starts with its one byte that has the top bit clear. */
static inline bool pprof_begins_location(char byte) {
    return !(byte & 0x80);
}

/* A zeroed one is empty. It stays where it is while it holds any. */
struct held_stacks {
    VECTOR(struct span) paths; /* as formats/pprof/stacks.h describes them */
    string_vector blocks;      /* that those lie in */
    struct keyed_id *order;    /* NULL until they are sorted */
    struct task sorting;
};

/* Takes over the bytes that the paths lie in. Returns the index of the first. */
uint32_t held_stacks_add(struct held_stacks *held, const struct span *paths, size_t count,
                         struct buffer *bytes);
/* Sorts them on a free thread. The work is lost if more are added. Call it once. */
void held_stacks_foresee_end(struct held_stacks *held);
/* Gives them their order. */
void held_stacks_sort(struct held_stacks *held);
void held_stacks_release(struct held_stacks *held);
