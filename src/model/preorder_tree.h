/* A call tree laid out in preorder: a subtree is a range of nodes, so a query is a few passes in
 * order over arrays. Node 0 is the root. */
#pragma once

#include "model/profile.h"

struct preorder_node {
    uint32_t frame, parent;
    uint32_t end; /* one past its last descendant, which is also its next sibling */
};

struct preorder_tree {
    const struct preorder_node *nodes;
    uint32_t count;
};

/* `nodes` has parents before children. Returns each one's place in the tree, for the caller to
 * free. */
uint32_t *preorder_tree_build(struct preorder_tree *tree, const struct node *nodes, size_t count);

/* Calls `visit` with ranges of nodes, on several threads, until all but the root have been in one.
 * A node's parent is earlier in its range, or in a range whose visit has ended. */
void preorder_tree_descend(const struct preorder_tree *tree,
                           void (*visit)(void *context, uint32_t first, uint32_t end),
                           void *context);
