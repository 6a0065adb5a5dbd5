/* Finds stacks that lost their root end to a producer's limit on depth.
 *
 * A stack counts as cut if it is as deep as a usual limit, no stack is deeper, and no shallower
 * stack starts with the same two functions. The last test spares stacks that just happen to be
 * that deep. */
#pragma once

#include "base/bit_set.h"
#include "base/sort.h"
#include "model/preorder_tree.h"

/* Returns the set of samples that are cut, and sets `*cap`; NULL and 0 if none is. */
uint64_t *depth_cap_find(const struct profile *profile, const struct preorder_tree *tree,
                         const struct keyed_id *samples, uint32_t *cap);
