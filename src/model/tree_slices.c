#include "model/tree_slices.h"

#include "base/pool.h"

enum { LEAST_WORKER_NODES = 1 << 15, LEAST_NODES_A_TALLY = 4 };

struct slicing {
    const struct node *nodes;
    struct tree_pass pass;
    id_vector bounds;
    atomic_size_t next;
};

size_t tree_pass_workers(const struct preorder_tree *tree, size_t tallies) {
    const size_t worth = tree->count / MAX(LEAST_WORKER_NODES, tallies * LEAST_NODES_A_TALLY);
    return MAX(MIN(pool_threads(), worth), 1);
}

static void find_ancestors(const struct node *nodes, uint32_t node, id_vector *ancestors) {
    for (ancestors->count = 0; node;) {
        node = nodes[node].parent;
        VECTOR_PUSH(*ancestors, node);
    }
    id_vector_reverse(ancestors);
}

static void work(void *context, size_t worker) {
    struct slicing *slicing = context;
    struct tree_slice slice = {.nodes = slicing->nodes, .worker = worker};
    while ((slice.index = slicing->next++) + 1 < slicing->bounds.count) {
        slice.first = slicing->bounds.items[slice.index];
        slice.end = slicing->bounds.items[slice.index + 1];
        find_ancestors(slice.nodes, slice.first, &slice.ancestors);
        slicing->pass.visit(slicing->pass.context, &slice);
    }
    VECTOR_RELEASE(slice.ancestors);
    VECTOR_RELEASE(slice.scratch);
}

/* A slice is as long as it is deep, so that going through ancestors at most doubles the work. */
void tree_pass_run(const struct preorder_tree *tree, struct tree_pass pass) {
    struct slicing slicing = {.nodes = tree->nodes, .pass = pass};
    for (size_t first = 0; first < tree->count;) {
        size_t depth = 0;
        for (size_t node = first; node; node = tree->nodes[node].parent)
            depth++;
        VECTOR_PUSH(slicing.bounds, (uint32_t)first);
        first += MAX(depth, MAX(pass.least_nodes, LEAST_SLICE_NODES));
    }
    VECTOR_PUSH(slicing.bounds, tree->count);
    pool_for_each(MIN(pass.workers, slicing.bounds.count - 1), work, &slicing);
    VECTOR_RELEASE(slicing.bounds);
}

void *tree_slice_scratch(struct tree_slice *slice, size_t item_size) {
    VECTOR_RESERVE(slice->scratch,
                   (slice->ancestors.count + (slice->end - slice->first) + 1) * item_size);
    return slice->scratch.items;
}

uint32_t tree_slice_ancestor_slot(const struct tree_slice *slice, uint32_t node) {
    uint32_t slot = 0;
    for (uint32_t left = (uint32_t)slice->ancestors.count; left > 1; left -= left / 2)
        slot += slice->ancestors.items[slot + left / 2] <= node ? left / 2 : 0;
    return slot;
}
