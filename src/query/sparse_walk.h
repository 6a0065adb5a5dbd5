/* A walk as in query/walk.h, for those who ask about some rows. Its path holds only their steps,
 * the steps that they call, and hidden ones. So `caller_depth` means nothing, and the walk's leaf
 * is a wanted row exactly when the stack's is. Most stacks add no step, and cost next to nothing.
 */
#pragma once

#include "query/walk.h"

struct sparse_walk {
    struct walk walk;
    const uint32_t *wanted; /* by row: not 0 */
    uint32_t passed;        /* the last node that was entered */
    uint32_t plain_end;     /* the nodes after that and before this are shown, and not wanted */
};

/* Before each segment. */
static inline void sparse_walk_restart(struct sparse_walk *sparse) {
    sparse->passed = 0;
    sparse->plain_end = 1;
}

void sparse_walk_add_steps(struct sparse_walk *sparse, uint32_t node);

/* Whether the calls of a step in that row belong on the path. */
static inline bool sparse_walk_is_marked(const struct sparse_walk *sparse, uint32_t row) {
    return !row || sparse->wanted[row];
}

/* As walk_enter. */
static inline size_t sparse_walk_enter(struct sparse_walk *sparse, uint32_t node) {
    const size_t first = sparse->walk.path.count;
    if (node >= sparse->plain_end ||
        (first && sparse_walk_is_marked(sparse, VECTOR_LAST(sparse->walk.path).row)))
        sparse_walk_add_steps(sparse, node);
    sparse->passed = node;
    return first;
}
