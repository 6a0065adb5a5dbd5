/* Sorted stacks give their tree in order, with every inlined frame. Once it is known how many nodes
 * each stack adds, any run of them can be built by itself. */
#pragma once

#include "formats/pprof/held_stacks.h"
#include "formats/pprof/location_rows.h"

struct held_tree {
    struct node *nodes; /* in preorder, with slots for frames */
    uint32_t count;
    uint32_t *leaves;         /* by stack */
    size_t missing_locations; /* each counted once */
};

/* No path has more bytes than `longest_path`. False if a stack is too deep; else the caller frees
 * the nodes and leaves. */
bool held_tree_build(struct held_tree *tree, struct held_stacks *held,
                     const struct location_rows *rows, size_t longest_path);
