/* A finished profile, indexed for queries. It never changes, so threads may share it. */
#pragma once

#include "base/sort.h"
#include "model/builder.h"
#include "model/preorder_tree.h"

#include <stdatomic.h>

struct indexed_profile {
    const struct profile *profile;
    struct preorder_tree tree;
    const struct keyed_id *samples; /* key: its node, id: the sample; in order of node */
    const bool *frame_is_used;      /* by frame: whether some node or call has it */
    uint32_t depth_cap;             /* the depth at which stacks were cut, or 0 */
    const bool *is_cut;             /* by sample; NULL without a cap */
    int64_t start_ns, end_ns; /* what it covers, the end excluded; NO_TIME without sample times */
    atomic_uint references;
};

/* Both take over the builder, and difference the cumulative types of a series. */
const struct indexed_profile *indexed_profile_new(struct builder *builder);
/* Also stores the samples in order of node, which pays once it is queried more than once. */
const struct indexed_profile *indexed_profile_new_ordered(struct builder *builder);
const struct indexed_profile *indexed_profile_retain(const struct indexed_profile *indexed);
void indexed_profile_release(const struct indexed_profile *indexed);
