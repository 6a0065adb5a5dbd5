/* A pass over a tree in slices of neighbouring nodes, on several threads. What a pass knows of each
 * node is kept for one slice only, so it stays in the cache and needs no memory as large as the
 * tree. New memory costs more than most passes do. */
#pragma once

#include "model/preorder_tree.h"

enum { LEAST_SLICE_NODES = 1 << 14 };

/* Its slots number the ancestors of its first node, root first, and then its own nodes. */
struct tree_slice {
    const struct node *nodes;
    uint32_t first, end;
    id_vector ancestors;
    size_t index;  /* among the slices */
    size_t worker; /* each takes its slices in order */
    VECTOR(char) scratch;
};

struct tree_pass {
    void (*visit)(void *context, struct tree_slice *slice);
    void *context;
    size_t workers;     /* from tree_pass_workers */
    size_t least_nodes; /* in a slice, if more than the usual are needed to repay its fixed cost */
};

/* How many are worth having, if each needs so many tallies of its own. */
size_t tree_pass_workers(const struct preorder_tree *tree, size_t tallies);
/* Where the cuts fall does not depend on the number of workers. */
void tree_pass_run(const struct preorder_tree *tree, struct tree_pass pass);

/* No slice has an index as high. */
static inline size_t tree_most_slices(const struct preorder_tree *tree) {
    return tree->count / LEAST_SLICE_NODES + 1;
}

/* The nodes, in order, whose frames match and that are below no other such. Where `states` is not
 * NULL, a node that has one of the `passed_over` bits there does not count. A cancelled task gets
 * only some of them. */
id_vector tree_find_outermost(const struct preorder_tree *tree, const bool *frame_matches,
                              const uint8_t *states, uint8_t passed_over);

static inline size_t tree_slice_slot_count(const struct tree_slice *slice) {
    return slice->ancestors.count + (slice->end - slice->first);
}

/* Room for an item in each slot and for one more, which lasts for the visit. */
void *tree_slice_scratch(struct tree_slice *slice, size_t item_size);

uint32_t tree_slice_ancestor_slot(const struct tree_slice *slice, uint32_t node);

/* Of one of its nodes, or of an ancestor of one. */
static inline uint32_t tree_slice_slot(const struct tree_slice *slice, uint32_t node) {
    return node >= slice->first ? (uint32_t)slice->ancestors.count + (node - slice->first)
                                : tree_slice_ancestor_slot(slice, node);
}

static inline uint32_t tree_slice_node(const struct tree_slice *slice, uint32_t slot) {
    const uint32_t depth = (uint32_t)slice->ancestors.count;
    return slot >= depth ? slice->first + (slot - depth) : slice->ancestors.items[slot];
}

/* Fills in the item of each slot from that of its parent, given that of the root in slot 0.
 * `below` is inlined, so this is as quick as a loop written out. */
__attribute__((always_inline)) static inline void
tree_slice_carry_down(const struct tree_slice *slice, void *items, const void *context,
                      void (*below)(const void *context, void *items, uint32_t slot,
                                    uint32_t parent_slot, uint32_t node)) {
    const struct node *nodes = slice->nodes;
    const uint32_t depth = (uint32_t)slice->ancestors.count;
    const uint32_t first = slice->first;
    for (uint32_t slot = 1; slot < depth; slot++)
        below(context, items, slot, slot - 1, slice->ancestors.items[slot]);
    for (uint32_t node = MAX(first, 1), end = slice->end; node < end; node++) {
        const uint32_t parent = nodes[node].parent;
        tree_foresee(nodes, node);
        below(context, items, depth + (node - first),
              parent >= first ? depth + (parent - first) : tree_slice_ancestor_slot(slice, parent),
              node);
    }
}
