/* Where the cost lies from the user's side: each sample is charged to the innermost function of
 * their own in its stack, whatever that went on to call. Sizes are sums of absolute values, of both
 * sides in a comparison. */
#pragma once

#include "query/results/calltree.h"
#include "query/results/endings.h"

enum { MOST_HOT_SPOTS = 100 }; /* of the user's own, and as many of the others */

struct hot_spot {
    uint32_t row;
    int64_t total[SIDE_COUNT];
    int64_t size;
    int64_t by_origin[ORIGIN_COUNT]; /* of the function that was running */
    uint32_t callee;                 /* that costs most; ROW_ALL if its own code costs more */
    int64_t callee_size;
    uint32_t filtered, entry; /* one of its heaviest stacks */
};

struct hot_spots {
    /* The user's own, the largest first. Then other functions likewise, by their self cost. */
    VECTOR(struct hot_spot) all;
    size_t own_count;
    int64_t by_origin[ORIGIN_COUNT]; /* of all self cost */
    int64_t *self_sizes;             /* by row */
    int64_t largest_self;
};

/* `kept` holds what one search leaves for the next. Start it zeroed, and release it whenever the
 * analysis' names are others. */
struct hot_spots hot_spots_find(const struct analysis *analysis, struct endings *kept);
void hot_spots_release(struct hot_spots *spots);

/* A large call of the spot's function, found without a pass over the profile. The tree is of the
 * same analysis. */
uint32_t hot_spot_call(const struct hot_spot *spot, struct calltree *tree);
