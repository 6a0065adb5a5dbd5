/* What a process, or the kernel, has mapped at one moment. A space is shared until it changes, so a
 * fork costs nothing, and a sample can keep the space of its time. NULL is an empty one. */
#pragma once

#include "model/profile.h"

struct perf_map {
    uint64_t start, limit;
    uint64_t base; /* the address of its segment's start */
    uint32_t segment;
    const struct mapping *loaded; /* as the process mapped it; NULL unless it is executable */
};

/* Addresses whose places are in a row. */
struct perf_stretch {
    uint64_t start;
    uint32_t length, first_place;
};

struct perf_space {
    size_t holders;
    VECTOR(struct perf_map) maps; /* in order, and apart */
    struct perf_stretch recent;   /* where the last address was, as the next is likely to be */
};

struct perf_space *perf_space_hold(struct perf_space *space);
void perf_space_release(struct perf_space *space);

/* Nothing records an unmapping, so a map replaces whatever it overlaps. */
void perf_space_add(struct perf_space **space, struct perf_map map);
/* NULL if nothing is mapped there. */
const struct perf_map *perf_space_find(const struct perf_space *space, uint64_t address);
