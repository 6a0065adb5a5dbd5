#include "query/results/sweep.h"

/* Each slice is summed as if no entry lay outside it. */
struct sweep {
    const struct filtered_run *filtered;
    const struct segment *segments;
    size_t segment_count;
    uint32_t row_count;
    struct sweep_tally **tallies; /* by worker */
};

/* `first` and `end` are of the call's nodes in the slice. */
static inline struct sweep_tally *add_call(const struct filtered_run *filtered,
                                           struct sweep_tally *tallies, uint32_t node,
                                           uint32_t first, uint32_t end, int64_t total) {
    struct sweep_tally *tally = &tallies[filtered_run_row(filtered, node)];
    tally->total += total & -(int64_t)(first >= tally->outermost_end);
    tally->outermost_end = MAX(tally->outermost_end, end);
    tally->inlining |= 1U << filtered->frame_is_inlined[filtered->tree.nodes[node].frame];
    return tally;
}

/* A node leads to its row, and that to its tally. With many functions, each is a cache miss. */
__attribute__((always_inline)) static inline void foresee_tally(const struct filtered_run *filtered,
                                                                const struct sweep_tally *tallies,
                                                                uint32_t node, uint32_t last) {
    enum { FETCH_AHEAD = 12 };
    const struct node *nodes = filtered->tree.nodes;
    if (last - node < 2 * FETCH_AHEAD)
        return;
    __builtin_prefetch(&filtered->frame_rows[nodes[node + 2 * FETCH_AHEAD].frame]);
    __builtin_prefetch(&tallies[filtered->frame_rows[nodes[node + FETCH_AHEAD].frame]], 1);
}

static void add_calls(const struct filtered_run *run, const struct tree_slice *slice,
                      const int64_t *sums, const int64_t *sizes, struct sweep_tally *tallies) {
    const struct filtered_run filtered = *run;
    const uint32_t first = slice->first;
    const uint32_t stop = slice->end;
    for (size_t i = 1; i < slice->ancestors.count; i++) {
        const uint32_t node = slice->ancestors.items[i];
        const uint32_t end = MIN(filtered.tree.nodes[node].end, stop);
        if (sizes[end - first])
            add_call(&filtered, tallies, node, first, end, sums[end - first]);
    }
    for (uint32_t node = MAX(first, 1); node < stop; node++) {
        const uint32_t end = MIN(filtered.tree.nodes[node].end, stop);
        tree_foresee(filtered.tree.nodes, node);
        foresee_tally(&filtered, tallies, node, stop - 1);
        if (__builtin_expect(sizes[end - first] == sizes[node - first], false)) {
            node = end - 1;
            continue;
        }
        const int64_t before = sums[node - first];
        const int64_t self = sums[node - first + 1] - before;
        add_call(&filtered, tallies, node, node, end, sums[end - first] - before)->self += self;
    }
}

static inline void find_shown_row(const void *filtered, void *items, uint32_t slot,
                                  uint32_t parent_slot, uint32_t node) {
    uint32_t *rows = items;
    const uint32_t row = filtered_run_row(filtered, node);
    const uint32_t above = rows[parent_slot];
    rows[slot] = row ? row : above;
}

/* The self cost of a hidden node is that of the nearest one above it that is shown. */
static void charge_hidden(const struct filtered_run *run, const struct tree_slice *slice,
                          const int64_t *sums, uint32_t *rows, struct sweep_tally *tallies) {
    const struct filtered_run filtered = *run;
    rows[0] = ROW_ALL;
    tree_slice_carry_down(slice, rows, &filtered, find_shown_row);
    rows += slice->ancestors.count;
    for (uint32_t i = 0; i < slice->end - slice->first; i++)
        tallies[rows[i]].self +=
            (sums[i + 1] - sums[i]) & -(int64_t)(filtered.states[slice->first + i] & NODE_HIDDEN);
}

static void sweep_slice(void *context, struct tree_slice *slice) {
    const struct sweep *sweep = context;
    const struct filtered_run *filtered = sweep->filtered;
    struct sweep_tally *tallies = sweep->tallies[slice->worker];
    const size_t length = slice->end - slice->first;
    int64_t *sums = tree_slice_scratch(slice, 2 * sizeof(int64_t) + sizeof(uint32_t));
    int64_t *sizes = filtered->sizes == filtered->sums ? sums : sums + length + 1;
    filtered_run_sum_slice(filtered, sweep->segments, sweep->segment_count, slice, filtered->sizes,
                           sizes);
    if (!sizes[length])
        return;
    if (sizes != sums)
        filtered_run_sum_slice(filtered, sweep->segments, sweep->segment_count, slice,
                               filtered->sums, sums);
    /* Hidden nodes have row 0. */
    tallies[0] = (struct sweep_tally){0};
    add_calls(filtered, slice, sums, sizes, tallies);
    if (tallies[0].inlining && filtered->states)
        charge_hidden(filtered, slice, sums, (uint32_t *)(sums + 2 * (length + 1)), tallies);
}

struct sweep_tally *sweep_new(const struct filtered_run *filtered, const struct segment *segments,
                              size_t segment_count, uint32_t row_count) {
    struct tree_pass pass = filtered_run_pass(filtered, segment_count, row_count);
    struct sweep sweep = {filtered, segments, segment_count, row_count,
                          allocate(pass.workers, sizeof(struct sweep_tally *))};
    for (size_t worker = 0; worker < pass.workers; worker++)
        sweep.tallies[worker] = allocate_zeroed(row_count, sizeof(struct sweep_tally));
    pass.visit = sweep_slice;
    pass.context = &sweep;
    tree_pass_run(&filtered->tree, pass);
    struct sweep_tally *tallies = sweep.tallies[0];
    for (size_t worker = 1; worker < pass.workers; worker++) {
        for (uint32_t row = 0; row < row_count; row++) {
            tallies[row].self += sweep.tallies[worker][row].self;
            tallies[row].total += sweep.tallies[worker][row].total;
            tallies[row].inlining |= sweep.tallies[worker][row].inlining;
        }
        free(sweep.tallies[worker]);
    }
    tallies[0] = (struct sweep_tally){0};
    free(sweep.tallies);
    return tallies;
}
