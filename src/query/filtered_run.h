/* The samples of one run that a query keeps, and how their stacks read under it.
 *
 * Nothing here is merged by name. Entries are in order of node, so the entries below any node are
 * a range, and its weight is a difference of two running sums. Tables and trees build on that. */
#pragma once

#include "model/tree_slices.h"
#include "query/filter/stack_filter.h"
#include "query/filter/time_range.h"
#include "query/repeats.h"
#include "query/rows.h"
#include "query/run_set.h"

#define ALL_GROUPS UINT32_MAX

/* A range of entries with one group, in order of node. */
struct segment {
    uint32_t first, end;
    uint32_t group;
    bool is_cut; /* its stacks lost their root end */
};

/* Which sample type a filtered run reads, and what its values are multiplied by. */
struct measure {
    uint32_t type;
    int64_t factor;
};

/* A row's total by a profile's table of calls. */
struct recorded_total {
    int64_t value;
    bool is_known; /* else the tree's stands */
    bool is_estimate;
};

struct filtered_run {
    const struct run *run;
    const struct profile *profile;
    struct named_frames frames;
    struct measure measure;
    struct time_range range;
    struct time_range gap; /* what its scope leaves out of that; mostly empty */
    int64_t whole;         /* the sum of absolute values before the query's filters */
    int64_t net;           /* the same with their signs */
    int64_t base;          /* the part of the whole that `pprof -diff_base` labelled as its base */

    struct preorder_tree tree; /* the indexed profile's, unless the query reshaped it */
    struct repeats repeats;
    uint32_t *frame_rows;
    const bool *frame_is_inlined;
    uint8_t *states;     /* enum node_state by node, or NULL */
    bool *hidden_frames; /* by frame of the profile: whether `hide` or `show` removes it; or NULL */

    const struct keyed_id *entries; /* key: node, id: sample; may be the indexed profile's */
    uint32_t count;
    int64_t *sums;  /* of the values of the first 0, 1, 2... entries */
    int64_t *sizes; /* the same of absolute values; `sums` itself if none is negative */
    VECTOR(struct segment) segments; /* in order of group */

    /* Set by query/recorded_calls.h. */
    struct recorded_total *recorded_totals; /* by row, or NULL */
    bool uses_recorded_calls;               /* for what passes between functions */
};
typedef VECTOR(struct filtered_run) filtered_run_vector;

void filtered_run_release(struct filtered_run *filtered);
/* Takes over a tree of its own. */
void filtered_run_replace_tree(struct filtered_run *filtered, struct preorder_tree tree);

/* Likewise for entries. */
void filtered_run_replace_entries(struct filtered_run *filtered, const struct keyed_id *entries);
/* The entries, for changing. */
struct keyed_id *filtered_run_own_entries(struct filtered_run *filtered);

/* The size of a table by frame of the tree. */
static inline size_t filtered_run_frame_count(const struct filtered_run *filtered) {
    return (size_t)filtered->profile->frames.count + ORIGIN_COUNT;
}

/* Whether a frame of the tree is none of the profile's, and stands for an origin. */
static inline bool filtered_run_is_origin(const struct filtered_run *filtered, uint32_t frame) {
    return frame >= filtered->profile->frames.count;
}

/* The row of a node, or 0 if it is hidden or the root. */
static inline uint32_t filtered_run_row(const struct filtered_run *filtered, uint32_t node) {
    return !node || (filtered->states && filtered->states[node] & NODE_HIDDEN)
               ? 0
               : filtered->frame_rows[filtered->tree.nodes[node].frame];
}

/* The node itself or its nearest ancestor that is not hidden; 0 if there is none. */
static inline uint32_t filtered_run_visible(const struct filtered_run *filtered, uint32_t node) {
    while (node && !filtered_run_row(filtered, node))
        node = filtered->tree.nodes[node].parent;
    return node;
}

static inline int64_t filtered_run_value(const struct filtered_run *filtered, uint32_t entry) {
    return filtered->sums[entry + 1] - filtered->sums[entry];
}

static inline int64_t filtered_run_call_value(const struct filtered_run *filtered,
                                              const struct recorded_call *call) {
    return call_product(call->value, filtered->measure.factor);
}

/* Those of one group, or of ALL_GROUPS. */
const struct segment *filtered_run_segments(const struct filtered_run *filtered, uint32_t group,
                                            size_t *count);

/* The first entry in a range of one segment whose node is at least `node`; else `end`. */
static inline uint32_t filtered_run_seek(const struct filtered_run *filtered, uint32_t first,
                                         uint32_t end, uint32_t node) {
    return sorted_seek(filtered->entries, first, end, node);
}

/* The part of a segment that lies in a slice of the tree. */
static inline struct segment filtered_run_slice(const struct filtered_run *filtered,
                                                struct segment segment,
                                                const struct tree_slice *slice) {
    segment.first = filtered_run_seek(filtered, segment.first, segment.end, slice->first);
    segment.end = filtered_run_seek(filtered, segment.first, segment.end, slice->end);
    return segment;
}

/* Gives `before` the sums of the slice's first 0, 1, 2... nodes, over some segments. `entry_sums`
 * are the run's sums or its sizes. */
void filtered_run_sum_slice(const struct filtered_run *filtered, const struct segment *segments,
                            size_t segment_count, const struct tree_slice *slice,
                            const int64_t *entry_sums, int64_t *before);

/* Gives `rows` the row of each slot. Apart from a pass that branches on them, their cache misses
 * overlap. */
void filtered_run_find_slice_rows(const struct filtered_run *filtered,
                                  const struct tree_slice *slice, uint32_t *rows);

/* A pass with tallies by row, that looks for so many segments in each slice. */
static inline struct tree_pass filtered_run_pass(const struct filtered_run *filtered,
                                                 size_t segment_count, size_t row_count) {
    enum { NODES_TO_REPAY_A_SEARCH = 128 };
    return (struct tree_pass){.workers = tree_pass_workers(&filtered->tree, row_count),
                              .least_nodes = segment_count * NODES_TO_REPAY_A_SEARCH};
}

/* The sum of absolute values at and below each node, for the caller to free. */
int64_t *filtered_run_node_weights(const struct filtered_run *filtered);

/* The nodes, in order, whose rows are not 0 in `wanted` and that are below no other such. */
id_vector filtered_run_find_outermost(const struct filtered_run *filtered, const uint32_t *wanted);
