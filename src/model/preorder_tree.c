#include "model/preorder_tree.h"

#include "base/pool.h"

enum { FETCH_AHEAD = 96, PART_NODES = 1 << 16 };

struct layout {
    const struct node *nodes;
    const uint32_t *place, *descendants;
    struct preorder_node *ordered;
};

static void lay_out_range(void *context, size_t first, size_t end) {
    const struct layout layout = *(const struct layout *)context;
    for (size_t i = first; i < end; i++) {
        if (i + FETCH_AHEAD < end) {
            __builtin_prefetch(&layout.place[layout.nodes[i + FETCH_AHEAD].parent]);
            __builtin_prefetch(&layout.ordered[layout.place[i + FETCH_AHEAD]], 1);
        }
        layout.ordered[layout.place[i]] =
            (struct preorder_node){layout.nodes[i].frame, layout.place[layout.nodes[i].parent],
                                   layout.place[i] + layout.descendants[i] + 1};
    }
}

uint32_t *preorder_tree_build(struct preorder_tree *tree, const struct node *nodes, size_t count) {
    /* Going backwards, a node's size is final when it is reached. It takes the last free places
     * of its parent, counted from the parent's end. */
    uint32_t *descendants = allocate_zeroed(count, sizeof *descendants);
    uint32_t *place = allocate(count, sizeof *place);
    for (size_t i = count - 1; i > 0; i--) {
        if (i > FETCH_AHEAD)
            __builtin_prefetch(&descendants[nodes[i - FETCH_AHEAD].parent], 1);
        place[i] = descendants[nodes[i].parent] + 1;
        descendants[nodes[i].parent] += descendants[i] + 1;
    }
    struct preorder_node *ordered = allocate(count, sizeof *ordered);
    *tree = (struct preorder_tree){ordered, (uint32_t)count};
    place[0] = 0;
    for (size_t i = 1; i < count; i++) {
        if (i + FETCH_AHEAD < count)
            __builtin_prefetch(&place[nodes[i + FETCH_AHEAD].parent]);
        place[i] += place[nodes[i].parent];
    }
    pool_for_ranges(count, lay_out_range, &(struct layout){nodes, place, descendants, ordered});
    ordered[0].frame = 0;
    free(descendants);
    return place;
}

struct descent {
    void (*visit)(void *context, uint32_t first, uint32_t end);
    void *context;
    id_vector bounds; /* nodes that have been visited, in order; then the tree's end */
};

static void visit_gap(void *context, size_t gap) {
    const struct descent *descent = context;
    const uint32_t *bounds = &descent->bounds.items[gap];
    if (bounds[0] + 1 < bounds[1])
        descent->visit(descent->context, bounds[0] + 1, bounds[1]);
}

/* First come the nodes at which parts begin, with their ancestors. Any other node has its parent
 * among those, or else in the same gap between them. */
void preorder_tree_descend(const struct preorder_tree *tree,
                           void (*visit)(void *context, uint32_t first, uint32_t end),
                           void *context) {
    struct descent descent = {visit, context, {0}};
    id_vector ancestors = {0};
    VECTOR_PUSH(descent.bounds, 0);
    for (uint32_t start = PART_NODES; start < tree->count; start += PART_NODES) {
        for (uint32_t node = start; node > start - PART_NODES; node = tree->nodes[node].parent)
            VECTOR_PUSH(ancestors, node);
        while (ancestors.count) {
            const uint32_t node = ancestors.items[--ancestors.count];
            visit(context, node, node + 1);
            VECTOR_PUSH(descent.bounds, node);
        }
    }
    VECTOR_PUSH(descent.bounds, tree->count);
    pool_for_each(descent.bounds.count - 1, visit_gap, &descent);
    VECTOR_RELEASE(descent.bounds);
    VECTOR_RELEASE(ancestors);
}
