/* Visits the stacks of a segment's entries in order, entering and leaving each node once.
 *
 *     for each entry:
 *         while (walk_leave(&walk, node, &step)) ...
 *         for (size_t i = walk_enter(&walk, node); i < walk.path.count; i++) ...
 *     while (walk_leave(&walk, WALK_END, &step)) ...
 *
 * The path includes hidden nodes, whose row is 0. Start with {.filtered}; release `path`. */
#pragma once

#include "base/pool.h"
#include "query/filtered_run.h"

#define WALK_END UINT32_MAX

struct walk_step {
    uint32_t node, end;
    uint32_t row;
    uint32_t caller;       /* the nearest row above, or 0 */
    uint32_t caller_depth; /* the length of the path down to that */
};

struct walk {
    const struct filtered_run *filtered;
    VECTOR(struct walk_step) path; /* root end first */
};

/* The node of an entry; WALK_END past the segment's last, or soon after the task is cancelled. */
static inline uint32_t walk_target(const struct walk *walk, const struct segment *segment,
                                   uint32_t entry) {
    enum { ENTRIES_BETWEEN_CHECKS = 4096 };
    return entry == segment->end || (entry % ENTRIES_BETWEEN_CHECKS == 0 && task_is_cancelled())
               ? WALK_END
               : walk->filtered->entries[entry].key;
}

/* Takes the last step off the path unless `node` lies below it. */
static inline bool walk_leave(struct walk *walk, uint32_t node, struct walk_step *left) {
    if (!walk->path.count || node < VECTOR_LAST(walk->path).end)
        return false;
    *left = walk->path.items[--walk->path.count];
    return true;
}

/* The row of the innermost visible frame on the path, or 0. */
static inline uint32_t walk_leaf(const struct walk *walk) {
    if (!walk->path.count)
        return 0;
    return VECTOR_LAST(walk->path).row ? VECTOR_LAST(walk->path).row
                                       : VECTOR_LAST(walk->path).caller;
}

/* The length of the path down to that frame. */
static inline uint32_t walk_shown_depth(const struct walk *walk) {
    return !walk->path.count || VECTOR_LAST(walk->path).row ? (uint32_t)walk->path.count
                                                            : VECTOR_LAST(walk->path).caller_depth;
}

/* Extends the path down to `node`, and returns where the new steps start. */
static inline size_t walk_enter(struct walk *walk, uint32_t node) {
    const struct node *nodes = walk->filtered->tree.nodes;
    const size_t first = walk->path.count;
    const uint32_t top = first ? VECTOR_LAST(walk->path).node : 0;
    uint32_t caller = walk_leaf(walk);
    uint32_t caller_depth = walk_shown_depth(walk);
    size_t count = first;
    for (uint32_t at = node; at != top; at = nodes[at].parent)
        count++;
    VECTOR_RESERVE(walk->path, count);
    struct walk_step *steps = walk->path.items;
    for (size_t i = count; i > first; node = nodes[node].parent)
        steps[--i] = (struct walk_step){node, nodes[node].end,
                                        .row = filtered_run_row(walk->filtered, node)};
    for (size_t i = first; i < count; i++) {
        steps[i].caller = caller;
        steps[i].caller_depth = caller_depth;
        caller = steps[i].row ? steps[i].row : caller;
        caller_depth = steps[i].row ? (uint32_t)i + 1 : caller_depth;
    }
    walk->path.count = count;
    return first;
}

/* Both at once, for those who only need each entry's whole stack. */
static inline void walk_to(struct walk *walk, uint32_t node) {
    for (struct walk_step step; walk_leave(walk, node, &step);)
        continue;
    walk_enter(walk, node);
}
