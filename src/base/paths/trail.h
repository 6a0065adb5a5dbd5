/* The way down to the last path of a tree that comes in order: each subtree in one piece. Such a
 * path can only share nodes with the one before, so no table of all prefixes is needed. A trail
 * also tells when the order breaks. A zeroed one is at the root, which is node 0. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>

#define PATH_TRAIL_NEW UINT32_MAX

/* Steps are known by numbers, which should be dense. */
struct path_step {
    uint32_t number;
    uint32_t end; /* in the bytes of its path */
};

struct path_trail {
    VECTOR(struct trail_step) steps; /* those past `depth` are of an earlier, longer path */
    size_t depth;
    /* The children that the steps had before their present ones, and where each number is last. */
    VECTOR(struct left_child) left;
    id_vector left_plus_one;
};

/* Goes back to the steps that end within so many bytes, and returns their node. */
uint32_t path_trail_back_to(struct path_trail *trail, size_t length);
/* Takes a step, and gives its node. The caller must replace PATH_TRAIL_NEW. NULL if the step
 * returns to a subtree that was left; the trail is then of no more use. */
uint32_t *path_trail_take(struct path_trail *trail, struct path_step step);
void path_trail_release(struct path_trail *trail);
