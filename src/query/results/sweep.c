#include "query/results/sweep.h"

#include "base/pool.h"

/* Each part has tallies of its own, so there are few. */
enum { MOST_PARTS = 8, LEAST_PART_NODES = 1 << 16, LEAST_NODES_PER_ROW = 8 };

struct sweep {
    const struct filtered_run *filtered;
    const struct segment *segment;
    uint32_t row_count, part_nodes;
    uint32_t *firsts; /* by node, and one more: the first entry that is not before it */
    struct sweep_tally *tallies[MOST_PARTS];
};

static uint32_t first_entry_from(const struct sweep *sweep, uint32_t node) {
    uint32_t first = sweep->segment->first;
    for (uint32_t end = sweep->segment->end; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (sweep->filtered->entries[middle].key < node)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static uint32_t part_end(const struct sweep *sweep, size_t part) {
    return (uint32_t)MIN((part + 1) * sweep->part_nodes, sweep->filtered->tree.count);
}

/* A part fills in what follows each of its nodes. */
static void find_first_entries(void *context, size_t part) {
    const struct sweep *sweep = context;
    const uint32_t start = (uint32_t)part * sweep->part_nodes;
    const uint32_t end = part_end(sweep, part);
    const uint32_t last_entry = first_entry_from(sweep, end);
    uint32_t *firsts = sweep->firsts;
    uint32_t first = first_entry_from(sweep, start);
    for (uint32_t entry = first; entry < last_entry; entry++)
        firsts[sweep->filtered->entries[entry].key + 1] = entry + 1;
    for (uint32_t node = start + 1; node <= end; node++)
        firsts[node] = first = MAX(first, firsts[node]);
}

static void sweep_part(void *context, size_t part) {
    struct sweep *sweep = context;
    const struct filtered_run *filtered = sweep->filtered;
    const struct node *nodes = filtered->tree.nodes;
    const uint32_t *firsts = sweep->firsts;
    const uint32_t start = MAX((uint32_t)part * sweep->part_nodes, 1);
    const uint32_t stop = part_end(sweep, part);
    struct sweep_tally *tallies = allocate_zeroed(sweep->row_count, sizeof *tallies);
    sweep->tallies[part] = tallies;
    for (uint32_t node = start < stop ? nodes[start].parent : 0; node; node = nodes[node].parent)
        tallies[filtered_run_row(filtered, node)].outermost_end = nodes[node].end;
    for (uint32_t node = start; node < stop; node++) {
        const struct node at = nodes[node];
        const uint32_t first = firsts[node];
        const uint32_t end = firsts[at.end];
        struct sweep_tally *tally = &tallies[filtered_run_row(filtered, node)];
        tally->total += (filtered->sums[end] - filtered->sums[first]) &
                        -(int64_t)(node >= tally->outermost_end);
        tally->outermost_end = MAX(tally->outermost_end, at.end);
        tally->inlining |= (uint32_t)(filtered->sizes[end] != filtered->sizes[first])
                           << filtered->frame_is_inlined[at.frame];
        tally->self += filtered->sums[firsts[node + 1]] - filtered->sums[first];
    }
}

struct charging {
    const struct filtered_run *filtered;
    uint32_t *rows; /* by node */
};

static void find_shown_rows(void *context, uint32_t first, uint32_t end) {
    const struct charging *charging = context;
    for (uint32_t node = first; node < end; node++) {
        const uint32_t row = filtered_run_row(charging->filtered, node);
        charging->rows[node] =
            row ? row : charging->rows[charging->filtered->tree.nodes[node].parent];
    }
}

/* The self cost of a hidden node is that of the nearest one above it that is shown. */
static void charge_hidden(const struct sweep *sweep, struct sweep_tally *tallies) {
    const struct filtered_run *filtered = sweep->filtered;
    struct charging charging = {filtered, sweep->firsts};
    charging.rows[0] = ROW_ALL;
    preorder_tree_descend(&filtered->tree, find_shown_rows, &charging);
    tallies[ROW_ALL].self = 0;
    for (uint32_t entry = first_entry_from(sweep, 1); entry < sweep->segment->end; entry++) {
        const uint32_t node = filtered->entries[entry].key;
        if (!filtered_run_row(filtered, node))
            tallies[charging.rows[node]].self += filtered_run_value(filtered, entry);
    }
}

struct sweep_tally *sweep_new(const struct filtered_run *filtered, const struct segment *segment,
                              uint32_t row_count) {
    const uint32_t count = filtered->tree.count;
    const size_t worth = count / MAX(LEAST_PART_NODES, (size_t)row_count * LEAST_NODES_PER_ROW);
    const size_t parts = MAX(MIN(MIN(pool_threads(), MOST_PARTS), worth), 1);
    struct sweep sweep = {filtered, segment, row_count, (uint32_t)((count + parts - 1) / parts),
                          .firsts = allocate_zeroed((size_t)count + 1, sizeof(uint32_t))};
    pool_for_each(parts, find_first_entries, &sweep);
    pool_for_each(parts, sweep_part, &sweep);
    struct sweep_tally *tallies = sweep.tallies[0];
    for (size_t part = 1; part < parts; part++) {
        for (uint32_t row = 0; row < row_count; row++) {
            tallies[row].self += sweep.tallies[part][row].self;
            tallies[row].total += sweep.tallies[part][row].total;
            tallies[row].inlining |= sweep.tallies[part][row].inlining;
        }
        free(sweep.tallies[part]);
    }
    /* Hidden nodes have row 0. */
    if (tallies[0].inlining)
        charge_hidden(&sweep, tallies);
    free(sweep.firsts);
    return tallies;
}
