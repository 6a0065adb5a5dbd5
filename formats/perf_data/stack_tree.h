/* Gives each stack of places its node, and so builds a tree.
 *
 * The part of a stack that is new becomes a branch: nodes in a row, each the child of the last.
 * Only the start of a branch is filed, under a hash of the stack down to there, so the table holds
 * an entry for each distinct stack at most and stays near the cache. That is what base/paths/table
 * cannot do for steps that it cannot compare. A zeroed tree has only the root, which is node 0. */
#pragma once

#include "base/vector.h"
#include "formats/perf_data/word_map.h"

typedef VECTOR(uint64_t) place_vector;

struct place_range {
    size_t first, count;
};

struct new_branch {
    uint32_t parent;
    uint32_t count;
};

struct stack_batch {
    place_vector places;
    VECTOR(struct place_range) stacks; /* root first */

    /* The results. New nodes are numbered on from the last, in the order of their branches. */
    id_vector nodes;
    VECTOR(struct new_branch) new_branches;
    id_vector node_places;   /* of those nodes; places are numbered as they first come */
    place_vector new_places; /* that have come in this batch */
};

struct stack_tree {
    place_vector places; /* by node, less one */
    VECTOR(struct branch) branches;
    uint32_t *slots;
    uint32_t slot_mask;
    struct word_map place_numbers;
    place_vector hashes; /* of the prefixes of the stacks in hand */
};

void stack_tree_resolve(struct stack_tree *tree, struct stack_batch *batch);
void stack_tree_release(struct stack_tree *tree);
void stack_batch_release(struct stack_batch *batch);
