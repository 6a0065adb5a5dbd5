/* For the builder: makes a tree in which each node of another has become a row of nodes. */
#pragma once

#include "model/profile.h"

/* Where the frames that stand for one lie in a list, root end first. */
struct frame_range {
    uint32_t first, count;
};

/* 0 if the range is empty. */
static inline uint32_t frame_range_outermost(struct frame_range range, const uint32_t *frames) {
    return range.count ? frames[range.first] : 0;
}

/* Start with all but the results. */
struct node_expansion {
    const struct node *old;
    size_t old_count;
    const struct frame_range *ranges; /* by old frame */
    const uint32_t *frames;

    /* The results, for the caller to free. */
    struct node *nodes;
    size_t count;
    uint32_t *new_ids; /* by old node: the last of its row, or else what its parent became */
};

void node_expansion_run(struct node_expansion *expansion);
