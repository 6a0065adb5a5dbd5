/* The call tree of an analysis, merged by row and holding both sides.
 *
 * It is built lazily: a call stands for a set of ranges of entries, and its callees are found only
 * when it is opened. Drawing a screen therefore costs what is visible, not what is in the profile.
 */
#pragma once

#include "query/analysis.h"

enum { CALL_ROOT = 0 };
#define NO_CALL UINT32_MAX

struct call {
    uint32_t row;
    uint32_t parent, depth;
    int64_t total[SIDE_COUNT];
    int64_t size[SIDE_COUNT]; /* the sum of absolute values, which is what has a width */
    uint32_t repeats;         /* above 1 where recursion was folded into it */
    bool is_inlined;

    /* These are known once it is open. Callees have consecutive ids, the largest first. */
    bool is_open;
    uint32_t first_child, child_count;
    int64_t self[SIDE_COUNT];

    uint32_t first_member, member_count;
};

/* The node of a member whose stacks have no frames. */
#define NO_NODE UINT32_MAX

/* Entries of one segment that pass through one node of its filtered run. */
struct call_member {
    uint32_t filtered, segment;
    uint32_t node;
    uint32_t first, end;
};

struct calltree {
    const struct analysis *analysis;
    bool is_inverted; /* leaves first, then their callers */
    VECTOR(struct call) calls;
    VECTOR(struct call_member) members;
    id_vector spare_ids; /* for opening a call; all 0 in between */
};

/* Counts a member into a call that is being made. */
static inline void call_weigh(const struct calltree *tree, struct call *call,
                              struct call_member member) {
    const struct filtered_run *filtered = &tree->analysis->filtered_runs.items[member.filtered];
    const bool is_frame = member.node && member.node != NO_NODE;
    call->total[filtered->run->side] += filtered->sums[member.end] - filtered->sums[member.first];
    call->size[filtered->run->side] += filtered->sizes[member.end] - filtered->sizes[member.first];
    call->is_inlined =
        (call->is_inlined | !call->member_count) &
        (is_frame && filtered->frame_is_inlined[filtered->tree.nodes[member.node].frame]);
    if (is_frame && filtered->repeats.few)
        call->repeats = MAX(call->repeats, repeats_of(filtered->repeats, member.node));
    call->member_count++;
}

struct calltree *calltree_new(const struct analysis *analysis, bool is_inverted);
/* The tree of one function, which is its root: all its callees, or if inverted its callers. Of
 * calls that recur, the outermost counts. */
struct calltree *calltree_new_around(const struct analysis *analysis, uint32_t row,
                                     bool is_inverted);
void calltree_free(struct calltree *tree);

/* Both return a copy, because opening any call moves the others. */
static inline struct call calltree_get(const struct calltree *tree, uint32_t call) {
    return tree->calls.items[call];
}
struct call calltree_open(struct calltree *tree, uint32_t call);

/* Frees what only the calls before this one need, which can then no longer be opened. An inverted
 * tree holds every stack again at each level, so a walk through many levels must let them go. */
void calltree_leave_behind(struct calltree *tree, uint32_t call);

static inline int64_t call_size(const struct call *call) {
    return call->size[SIDE_BASE] + call->size[SIDE_NEW];
}

/* Opening each level of an inverted tree costs all the stacks that reach it, so nothing but the
 * user's own keys should open such a call. */
static inline bool calltree_is_too_deep(const struct calltree *tree, uint32_t call) {
    enum { FREE_DEPTH = 64, MOST_MEMBERS_ON_THE_WAY = 1 << 20 };
    const struct call *deep = &tree->calls.items[call];
    return tree->is_inverted && deep->depth > FREE_DEPTH &&
           (uint64_t)deep->depth * deep->member_count > MOST_MEMBERS_ON_THE_WAY;
}

/* NO_CALL if it has no such callee. */
uint32_t calltree_child(struct calltree *tree, uint32_t call, uint32_t row);
/* The ancestor at `depth`, or the call itself if it is no deeper. */
uint32_t calltree_ancestor(const struct calltree *tree, uint32_t call, uint32_t depth);
/* The next call in preorder that is not below `call`, or NO_CALL. */
uint32_t calltree_skip(const struct calltree *tree, uint32_t call);
/* The next call in preorder, or NO_CALL. */
uint32_t calltree_next(struct calltree *tree, uint32_t call);
