/* A finished profile, indexed for queries. It never changes, so threads may share it. */
#pragma once

#include "base/sort.h"
#include "model/forest.h"

#include <stdatomic.h>

struct dataset {
    struct profile *profile;
    struct forest forest;
    struct keyed_id *samples; /* key: its node in the forest, id: the sample; in order of node */
    bool *frame_is_used;      /* by frame: whether some node has it */
    uint32_t depth_cap;       /* the depth at which stacks were cut, or 0 */
    bool *is_cut;             /* by sample; NULL without a cap */
    int64_t start_ns, end_ns; /* what it covers, the end excluded; NO_TIME without sample times */
    atomic_uint references;
};

/* Takes over the profile. */
struct dataset *dataset_new(struct profile *profile);
/* Stores the samples in order of node, which pays once a dataset is queried more than once. Only
 * before it is shared. */
void dataset_order_samples(struct dataset *dataset);
struct dataset *dataset_retain(struct dataset *dataset);
void dataset_release(struct dataset *dataset);
