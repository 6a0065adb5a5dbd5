/* Sorted stacks give their tree in order, with every inlined frame. Once it is known how many nodes
 * each stack adds, any run of them can be built by itself. */
#pragma once

#include "formats/pprof/held_stacks.h"
#include "formats/pprof/location_rows.h"

/* Start with the first three. */
struct held_tree {
    struct held_stacks *held;
    const struct location_rows *rows;
    size_t longest_path; /* no path has more bytes */

    uint32_t *first_nodes; /* by place in the order, and then the number of nodes */
    atomic_bool has_missing, is_too_deep;

    struct node *nodes; /* in preorder, with slots for frames */
    uint32_t count;
    uint32_t *leaves;         /* by stack */
    size_t missing_locations; /* each counted once */
};

/* These come in turn. The second is false if a stack is too deep; else the caller frees the nodes
 * and leaves. */
void held_tree_count(struct held_tree *tree);
bool held_tree_build(struct held_tree *tree);
