#include "model/tree_slices.h"

#include "base/favour.h"
#include "base/pool.h"

#include <pthread.h>

enum { LEAST_WORKER_NODES = 1 << 15, LEAST_NODES_A_TALLY = 4 };

struct slicing {
    const struct preorder_tree *tree;
    struct tree_pass pass;
    pthread_mutex_t lock; /* of the next two */
    size_t taken, next_node;
};

size_t tree_pass_workers(const struct preorder_tree *tree, size_t tallies) {
    const size_t worth = tree->count / MAX(LEAST_WORKER_NODES, tallies * LEAST_NODES_A_TALLY);
    return pool_parts(worth);
}

static void find_ancestors(const struct node *nodes, uint32_t node, id_vector *ancestors) {
    for (ancestors->count = 0; node;) {
        node = nodes[node].parent;
        VECTOR_PUSH(*ancestors, node);
    }
    id_vector_reverse(ancestors);
}

/* A slice is as long as it is deep, so that going through ancestors at most doubles the work. */
static bool take_slice(struct slicing *slicing, struct tree_slice *slice) {
    pthread_mutex_lock(&slicing->lock);
    const bool is_left = slicing->next_node < slicing->tree->count;
    if (is_left) {
        slice->index = slicing->taken++;
        slice->first = (uint32_t)slicing->next_node;
        find_ancestors(slice->nodes, slice->first, &slice->ancestors);
        slicing->next_node +=
            MAX(slice->ancestors.count, MAX(slicing->pass.least_nodes, LEAST_SLICE_NODES));
        slice->end = (uint32_t)MIN(slicing->next_node, slicing->tree->count);
    }
    pthread_mutex_unlock(&slicing->lock);
    return is_left;
}

static void work(void *context, size_t worker) {
    struct slicing *slicing = context;
    struct tree_slice slice = {.nodes = slicing->tree->nodes, .worker = worker};
    while (take_slice(slicing, &slice)) {
        slicing->pass.visit(slicing->pass.context, &slice);
        favour_give_way();
    }
    VECTOR_RELEASE(slice.ancestors);
    VECTOR_RELEASE(slice.scratch);
}

void tree_pass_run(const struct preorder_tree *tree, struct tree_pass pass) {
    pool_for_each(pass.workers, work,
                  &(struct slicing){tree, pass, .lock = PTHREAD_MUTEX_INITIALIZER});
}

void *tree_slice_scratch(struct tree_slice *slice, size_t item_size) {
    enum { SPARE_SLOTS = 256 }; /* for later slices' ancestors */
    if ((tree_slice_slot_count(slice) + 1) * item_size > slice->scratch.capacity) {
        VECTOR_RELEASE(slice->scratch);
        VECTOR_RESERVE(slice->scratch, (tree_slice_slot_count(slice) + SPARE_SLOTS) * item_size);
    }
    return slice->scratch.items;
}

uint32_t tree_slice_ancestor_slot(const struct tree_slice *slice, uint32_t node) {
    uint32_t slot = 0;
    for (uint32_t left = (uint32_t)slice->ancestors.count; left > 1; left -= left / 2)
        slot += slice->ancestors.items[slot + left / 2] <= node ? left / 2 : 0;
    return slot;
}

struct finding {
    const bool *frame_matches;
    const uint8_t *states;
    uint8_t passed_over;
    id_vector *found; /* by slice */
};

static inline bool is_match(const struct finding *finding, const struct node *nodes,
                            uint32_t node) {
    return finding->frame_matches[nodes[node].frame] && node &&
           !(finding->states && finding->states[node] & finding->passed_over);
}

static void find_outermost_in(void *context, struct tree_slice *slice) {
    const struct finding finding = *(const struct finding *)context;
    const struct node *nodes = slice->nodes;
    id_vector found = {0};
    uint32_t node = task_is_cancelled() ? slice->end : slice->first;
    for (size_t i = 0; i < slice->ancestors.count; i++)
        if (is_match(&finding, nodes, slice->ancestors.items[i]))
            node = MAX(node, nodes[slice->ancestors.items[i]].end);
    for (const uint32_t end = slice->end; node < end; node++) {
        tree_foresee(nodes, node);
        if (__builtin_expect(is_match(&finding, nodes, node), false)) {
            VECTOR_PUSH(found, node);
            node = nodes[node].end - 1;
        }
    }
    finding.found[slice->index] = found;
}

id_vector tree_find_outermost(const struct preorder_tree *tree, const bool *frame_matches,
                              const uint8_t *states, uint8_t passed_over) {
    struct finding finding = {frame_matches, states, passed_over,
                              allocate_zeroed(tree_most_slices(tree), sizeof(id_vector))};
    tree_pass_run(tree, (struct tree_pass){find_outermost_in, &finding,
                                           .workers = tree_pass_workers(tree, 0)});
    id_vector all = {0};
    for (size_t i = 0; i < tree_most_slices(tree); i++)
        VECTOR_TAKE_OVER(all, finding.found[i]);
    free(finding.found);
    return all;
}
