/* Pairs a function that is gone with a new one that has the same callers and callees. */
#pragma once

#include "query/analysis.h"

enum presence {
    ON_BASE_ONLY = 1 << SIDE_BASE,
    ON_NEW_ONLY = 1 << SIDE_NEW,
    ON_BOTH_SIDES = ON_BASE_ONLY | ON_NEW_ONLY,
};

/* Adds an alias for each old name. `sides` is enum presence by row. */
void renames_find(struct analysis *analysis, const uint8_t *sides);

/* The sum of absolute values at and below each node, for the caller to free. */
int64_t *slice_node_weights(const struct slice *slice);
