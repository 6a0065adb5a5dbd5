/* The few functions that account for a change. A stack is charged to one of them at most, so
 * culprits never overlap and an ancestor is not blamed for what it inherits. */
#pragma once

#include "query/compare/comparison.h"

#define COLLECTOR_NAME "garbage collection"

struct culprit {
    uint32_t row;
    struct change change; /* of what is charged to it */
    enum cost cost;       /* whether most of that is in its own code, or in what it calls */
    double share;         /* of the change of all that is kept; NAN if that is 0 or noise */
    uint32_t hot_row;     /* the callee that has most of the change; ROW_ALL if none has */
    id_vector path;       /* the call that changed most: rows from the outermost down to `row` */
    /* It is all of garbage collection, and `row` is only where most of that starts. */
    bool is_collector;
    uint32_t allocator_row; /* then, the user's function whose allocating changed likewise, or 0 */
};
typedef VECTOR(struct culprit) culprit_vector;

/* Whether its share is worth saying. A larger one only shows that others went the other way. */
static inline bool culprit_has_share(const struct culprit *culprit) {
    return culprit->share > 0 && culprit->share <= 2;
}

/* The largest first. The comparison is of all
 * groups. It takes a pass over the stacks, and one over those of each culprit. */
culprit_vector culprits_find(const struct comparison *comparison);
/* By size within each direction. */
void culprits_order(culprit_vector *culprits, bool growth_first);
void culprits_release(culprit_vector *culprits);

struct span culprit_name(const struct comparison *comparison, const struct culprit *culprit);
