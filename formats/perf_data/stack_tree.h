/* Gives each stack of places its node, and so builds a tree.
 *
 * The part of a stack that is new becomes a branch: nodes in a row, each the child of the last.
 * Only the start of a branch is filed, under a hash of the stack down to there, so the table holds
 * an entry for each distinct stack at most and stays near the cache. That is what base/paths/table
 * cannot do for steps that it cannot compare. A zeroed tree has only the root, which is node 0. */
#pragma once

#include "base/sort.h"
#include "base/vector.h"

struct place_range {
    uint32_t first, count;
};

struct new_branch {
    uint32_t parent;
    uint32_t count;
};

struct stack_batch {
    id_vector places;
    VECTOR(struct place_range) stacks; /* root first */

    /* The results. New nodes are numbered on from the last, in the order of their branches. */
    id_vector nodes;
    VECTOR(struct new_branch) new_branches;
    id_vector node_places; /* of those nodes; places are numbered as they first come */
    id_vector new_places;  /* that have come in this batch */
};

struct stack_tree {
    id_vector places; /* by node, less one */
    VECTOR(struct branch) branches;
    uint32_t *slots; /* in buckets */
    void *slot_memory;
    uint32_t slot_mask;
    struct keyed_id *numbers; /* a table: the key is a place, and the id its number plus one */
    uint32_t number_mask, place_count;
    VECTOR(uint64_t) hashes; /* of the prefixes of the stacks in hand */
};

void stack_tree_resolve(struct stack_tree *tree, struct stack_batch *batch);
void stack_tree_release(struct stack_tree *tree);
void stack_batch_release(struct stack_batch *batch);
