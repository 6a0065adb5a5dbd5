/* A finished profile, indexed for queries. It never changes, so threads may share it. */
#pragma once

#include "base/sort.h"
#include "model/preorder_tree.h"

#include <stdatomic.h>

struct indexed_profile {
    struct profile *profile;
    struct preorder_tree tree;
    struct keyed_id *samples; /* key: its node in the tree, id: the sample; in order of node */
    bool *frame_is_used;      /* by frame: whether some node has it */
    uint32_t depth_cap;       /* the depth at which stacks were cut, or 0 */
    bool *is_cut;             /* by sample; NULL without a cap */
    int64_t start_ns, end_ns; /* what it covers, the end excluded; NO_TIME without sample times */
    atomic_uint references;
};

/* Takes over the profile. */
struct indexed_profile *indexed_profile_new(struct profile *profile);
/* Stores the samples in order of node, which pays once an indexed profile is queried more than
 * once. Only before it is shared. */
void indexed_profile_order_samples(struct indexed_profile *indexed);
struct indexed_profile *indexed_profile_retain(struct indexed_profile *indexed);
void indexed_profile_release(struct indexed_profile *indexed);
