#include "query/sparse_walk.h"

/* Reading so many nodes in a row takes about as long as climbing one stack. */
enum { MOST_SCANNED = 64 };

/* Moves `plain_end` past the node, unless a marked one stops it. */
static void scan_ahead(struct sparse_walk *sparse, uint32_t node) {
    const struct filtered_run filtered = *sparse->walk.filtered;
    uint32_t at = MAX(sparse->plain_end, sparse->passed + 1);
    if (node >= at + MOST_SCANNED)
        return;
    for (const uint32_t end = MIN(node + MOST_SCANNED, filtered.tree.count);
         at < end && !sparse_walk_is_marked(sparse, filtered_run_row(&filtered, at)); at++)
        tree_foresee(filtered.tree.nodes, at);
    sparse->plain_end = at;
}

static uint32_t caller_of(const struct walk *walk, uint32_t parent) {
    return walk->path.count && VECTOR_LAST(walk->path).node == parent
               ? walk_leaf(walk)
               : filtered_run_row(walk->filtered, parent);
}

void sparse_walk_add_steps(struct sparse_walk *sparse, uint32_t node) {
    struct walk *walk = &sparse->walk;
    const struct node *nodes = walk->filtered->tree.nodes;
    const size_t first = walk->path.count;
    bool is_called = first && sparse_walk_is_marked(sparse, VECTOR_LAST(walk->path).row);
    if (node >= sparse->plain_end)
        scan_ahead(sparse, node);
    if (node < sparse->plain_end && !is_called)
        return;
    /* The ancestors that the last stack did not have wait past the path's end, outermost first. */
    size_t end = first;
    for (uint32_t at = node; at > sparse->passed; at = nodes[at].parent)
        end++;
    VECTOR_RESERVE(walk->path, end);
    struct walk_step *steps = walk->path.items;
    for (size_t i = end; i > first; node = nodes[node].parent)
        steps[--i].node = node;
    for (size_t i = first; i < end; i++) {
        node = steps[i].node;
        const uint32_t row = filtered_run_row(walk->filtered, node);
        const bool is_marked = sparse_walk_is_marked(sparse, row);
        if (is_marked || is_called) {
            const uint32_t caller = caller_of(walk, nodes[node].parent);
            steps[walk->path.count++] =
                (struct walk_step){node, nodes[node].end, row, .caller = caller};
        }
        is_called = is_marked;
    }
}
