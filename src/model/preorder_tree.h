/* A call tree laid out in preorder: a subtree is a range of nodes, so a query is a few passes in
 * order over arrays. Node 0 is the root. */
#pragma once

#include "model/profile.h"

struct preorder_tree {
    const struct node *nodes;
    uint32_t count;
};

/* For a pass in order. The processor's own fetching ahead stops at the end of each page. */
__attribute__((always_inline)) static inline void tree_foresee(const struct node *nodes,
                                                               size_t node) {
    enum { NODES_AHEAD = 256 };
    __builtin_prefetch(nodes + node + NODES_AHEAD, 0, 0);
}

/* Where the frames that stand for one lie in a list, root end first. */
struct frame_range {
    uint32_t first, count;
};

/* 0 if the range is empty. */
static inline uint32_t frame_range_outermost(struct frame_range range, const uint32_t *frames) {
    return range.count ? frames[range.first] : 0;
}

struct frame_expansion {
    const struct frame_range *ranges; /* by frame */
    size_t range_count;
    const uint32_t *frames;
    struct task *filling; /* if not NULL, it is finished before the frames are read */
};

/* `old` has parents before children, and siblings keep their order. With an expansion, each old
 * node becomes a row of nodes.
 *
 * The old nodes are used up: each is left with its new id as its `frame`. That is the last of its
 * row, or else what its parent became. */
struct preorder_tree preorder_tree_build(struct node *old, size_t count,
                                         const struct frame_expansion *expansion);

/* The same for nodes that it takes over, with ids of them that it brings up to date. Nodes that
 * came in preorder stay where they are, which spares the memory of a second tree. */
struct preorder_tree preorder_tree_adopt(struct node *old, size_t count,
                                         const struct frame_expansion *expansion, uint32_t *ids,
                                         size_t id_count);
