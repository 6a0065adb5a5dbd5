#include "model/preorder_tree.h"

enum { FETCH_AHEAD = 96 };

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
    ordered[0] = (struct preorder_node){0, 0, tree->count};
    place[0] = 0;
    for (size_t i = 1; i < count; i++) {
        if (i + FETCH_AHEAD < count)
            __builtin_prefetch(&place[nodes[i + FETCH_AHEAD].parent]);
        const uint32_t parent = place[nodes[i].parent];
        place[i] += parent;
        ordered[place[i]] =
            (struct preorder_node){nodes[i].frame, parent, place[i] + descendants[i] + 1};
    }
    free(descendants);
    return place;
}
