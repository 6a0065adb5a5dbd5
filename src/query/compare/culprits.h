/* The few functions that account for most of a change. Every stack is charged to one function, so
 * culprits never overlap and an ancestor is not blamed for what it inherits. */
#pragma once

#include "query/compare/comparison.h"

struct culprit {
    uint32_t row;
    struct change change; /* of what is charged to it */
    enum cost cost;       /* whether most of that is in its own code, or in what it calls */
    double share;         /* of the change of all that is kept; NAN if that is 0 or noise */
    uint32_t hot_row;     /* the callee that has most of the change; ROW_ALL if none has */
    id_vector path;       /* the call that changed most: rows from the outermost down to `row` */
};
typedef VECTOR(struct culprit) culprit_vector;

/* Those that grew first, unless the whole shrank; then by size. None if everything is within
 * noise, which costs nothing; otherwise it takes a few passes over the stacks. */
culprit_vector culprits_find(const struct comparison *comparison);
void culprits_release(culprit_vector *culprits);
