/* A finished profile, indexed for queries. It never changes, so threads may share it. */
#pragma once

#include "base/bit_set.h"
#include "base/sort.h"
#include "model/builder.h"
#include "model/preorder_tree.h"

#include <pthread.h>
#include <stdatomic.h>

struct indexed_profile {
    const struct profile *profile;
    struct preorder_tree tree;      /* the profile's own nodes */
    const struct keyed_id *samples; /* key: its node, id: the sample; in order of node */
    const bool *frame_is_used;      /* by frame: whether some node or call has it */
    uint32_t depth_cap;             /* the depth at which stacks were cut, or 0 */
    const uint64_t *cut_samples;    /* a bit set; NULL without a cap */
    int64_t start_ns, end_ns; /* what it covers, the end excluded; NO_TIME without sample times */
    atomic_uint references;
    pthread_mutex_t lock; /* of the next */
    const struct indexed_profile *in_full;
};

/* Both take over the builder, and difference the cumulative types of a series. */
const struct indexed_profile *indexed_profile_new(struct builder *builder);
/* Also stores the samples in order of node, which pays once it is queried more than once. */
const struct indexed_profile *indexed_profile_new_ordered(struct builder *builder);
/* For an overview, the series that it stands for, which is made on first use and lasts as long as
 * it does. Any other is itself. */
const struct indexed_profile *indexed_profile_in_full(const struct indexed_profile *indexed);
/* Of an overview, a new one that keeps some parts of time apart. `ends_part` is by snapshot. Each
 * part's last snapshot has its own levels, and the other types of the whole part. Unless
 * `only_type` is NO_TYPE, the other types read 0. */
const struct indexed_profile *indexed_profile_abridge(const struct indexed_profile *overview,
                                                      const bool *ends_part, uint32_t only_type);
const struct indexed_profile *indexed_profile_retain(const struct indexed_profile *indexed);
void indexed_profile_release(const struct indexed_profile *indexed);
