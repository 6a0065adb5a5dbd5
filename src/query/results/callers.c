#include "query/results/callers.h"

#include "base/key_table.h"
#include "base/pool.h"
#include "base/units.h"
#include "query/results/row_order.h"
#include "query/results/totals.h"
#include "query/sparse_walk.h"

enum { MOST_PARTS = 8, LEAST_PART_ENTRIES = 1 << 15 };

/* What passes from a caller to a callee; with caller 0, all that passes through the callee. */
struct flow {
    uint32_t caller, callee;
    uint32_t open_calls;
    int64_t total[SIDE_COUNT], count[SIDE_COUNT];
    int64_t self[SIDE_COUNT]; /* only with caller 0 */
    bool is_estimate;
};

struct finder {
    const struct analysis *analysis;
    uint32_t group;
    struct callers *results;
    uint32_t *result_plus_one; /* by row */
    struct key_table flow_ids;
    VECTOR(struct flow) flows;
};

static struct flow *flow_between(struct finder *finder, uint32_t caller, uint32_t callee) {
    uint32_t *id = key_table_pair(&finder->flow_ids, caller, callee);
    if (*id == KEY_TABLE_NEW) {
        *id = (uint32_t)finder->flows.count;
        VECTOR_PUSH(finder->flows, (struct flow){.caller = caller, .callee = callee});
    }
    return &finder->flows.items[*id];
}

static void pass(struct finder *finder, uint32_t caller, uint32_t callee, bool entering,
                 enum side side, int64_t sum) {
    struct flow *flow = flow_between(finder, caller, callee);
    if (entering ? flow->open_calls++ == 0 : --flow->open_calls == 0)
        flow->total[side] += entering ? -sum : sum;
}

static void visit(struct finder *finder, const struct walk_step *step, bool entering,
                  enum side side, int64_t sum) {
    if (finder->result_plus_one[step->row])
        pass(finder, 0, step->row, entering, side, sum);
    if (step->row && step->caller && step->row != step->caller &&
        (finder->result_plus_one[step->row] || finder->result_plus_one[step->caller]))
        pass(finder, step->caller, step->row, entering, side, sum);
}

static void walk_segment(struct finder *finder, struct sparse_walk *sparse,
                         const struct segment *segment) {
    struct walk *walk = &sparse->walk;
    const struct filtered_run *filtered = walk->filtered;
    const enum side side = filtered->run->side;
    sparse_walk_restart(sparse);
    for (uint32_t entry = segment->first; entry <= segment->end; entry++) {
        const uint32_t node = walk_target(walk, segment, entry);
        for (struct walk_step step; walk_leave(walk, node, &step);)
            visit(finder, &step, false, side, filtered->sums[entry]);
        if (node == WALK_END)
            break;
        for (size_t i = sparse_walk_enter(sparse, node); i < walk->path.count; i++)
            visit(finder, &walk->path.items[i], true, side, filtered->sums[entry]);
        if (finder->result_plus_one[walk_leaf(walk)])
            flow_between(finder, 0, walk_leaf(walk))->self[side] +=
                filtered_run_value(filtered, entry);
    }
}

static void add_recorded(struct finder *finder, const struct filtered_run *filtered) {
    const enum side side = filtered->run->side;
    const struct profile *profile = filtered->profile;
    struct totals totals = {.analysis = finder->analysis};
    totals_fill_from(&totals, filtered, ALL_GROUPS, NULL);
    for (size_t i = 0; i < totals.rows.count; i++) {
        const struct row_costs *costs = &totals.rows.items[i];
        if (!finder->result_plus_one[costs->row])
            continue;
        flow_between(finder, 0, costs->row)->self[side] += costs->self[side];
        flow_between(finder, 0, costs->row)->total[side] += costs->total[side];
    }
    totals_release(&totals);
    for (size_t i = 0; i < profile->calls.count; i++) {
        const struct recorded_call *call = &profile->calls.items[i];
        const uint32_t caller = filtered->frame_rows[call->site];
        const uint32_t callee = filtered->frame_rows[call->callee];
        if (!call->site || caller == callee ||
            (!finder->result_plus_one[caller] && !finder->result_plus_one[callee]))
            continue;
        struct flow *flow = flow_between(finder, caller, callee);
        if (call->type == CALL_COUNT)
            flow->count[side] = call_sum(flow->count[side], call->value);
        if (call->type != filtered->measure.type)
            continue;
        flow->total[side] = call_sum(flow->total[side], filtered_run_call_value(filtered, call));
        flow->is_estimate |= call->is_estimate;
    }
}

/* Estimates of recursive calls overlap, but none can pass the total of its function. */
static void add_edge(const struct callers *function, edge_vector *edges, const struct flow *flow,
                     uint32_t row) {
    struct edge edge = {.row = row, .is_estimate = flow->is_estimate};
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        edge.total[side] =
            flow->is_estimate ? MIN(flow->total[side], function->total[side]) : flow->total[side];
        edge.count[side] = flow->count[side];
    }
    VECTOR_PUSH(*edges, edge);
}

static void hand_out(const struct finder *finder, const struct flow *flow) {
    const uint32_t of_callee = finder->result_plus_one[flow->callee];
    const uint32_t of_caller = finder->result_plus_one[flow->caller];
    if (!flow->caller)
        memcpy(finder->results[of_callee - 1].self, flow->self, sizeof flow->self);
    if (!larger_side(flow->total) && !larger_side(flow->count))
        return;
    if (!flow->caller)
        memcpy(finder->results[of_callee - 1].total, flow->total, sizeof flow->total);
    else if (of_callee)
        add_edge(&finder->results[of_callee - 1], &finder->results[of_callee - 1].callers, flow,
                 flow->caller);
    if (of_caller)
        add_edge(&finder->results[of_caller - 1], &finder->results[of_caller - 1].callees, flow,
                 flow->callee);
}

static struct sized_row key_of_edge(const void *item, const void *context) {
    (void)context;
    const struct edge *edge = item;
    return (struct sized_row){edge->row,
                              magnitude(edge->total[SIDE_BASE]) + magnitude(edge->total[SIDE_NEW])};
}

static void sort_edges(const struct analysis *analysis, const edge_vector *edges) {
    row_order_sort(&(struct row_order){analysis, .key_of = key_of_edge}, edges->items, edges->count,
                   sizeof *edges->items);
}

/* Each part of a run's entries has a finder of its own. */
struct walking {
    const struct filtered_run *filtered;
    struct finder *finders;
    size_t part_count;
};

static void walk_part(void *context, size_t part) {
    const struct walking *walking = context;
    const struct filtered_run *filtered = walking->filtered;
    const uint32_t first = (uint32_t)(filtered->count * part / walking->part_count);
    const uint32_t end = (uint32_t)(filtered->count * (part + 1) / walking->part_count);
    struct finder finder = walking->finders[part];
    struct sparse_walk sparse = {.walk.filtered = filtered, .wanted = finder.result_plus_one};
    size_t count = 0;
    const struct segment *segments = filtered_run_segments(filtered, finder.group, &count);
    for (size_t i = 0; i < count; i++) {
        struct segment segment = segments[i];
        segment.first = MAX(segment.first, first);
        segment.end = MIN(segment.end, end);
        if (segment.first < segment.end)
            walk_segment(&finder, &sparse, &segment);
    }
    VECTOR_RELEASE(sparse.walk.path);
    walking->finders[part] = finder;
}

static void add_run(struct finder finders[static MOST_PARTS], const struct filtered_run *filtered) {
    if (filtered->uses_recorded_calls) {
        add_recorded(finders, filtered);
        return;
    }
    const size_t worth = MIN(filtered->count / LEAST_PART_ENTRIES, MOST_PARTS);
    struct walking walking = {filtered, finders, pool_parts(worth)};
    pool_for_each(walking.part_count, walk_part, &walking);
}

static void add_flows(struct finder *finder, const struct finder *other) {
    for (size_t i = 0; i < other->flows.count; i++) {
        const struct flow *flow = &other->flows.items[i];
        struct flow *both = flow_between(finder, flow->caller, flow->callee);
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            both->total[side] = call_sum(both->total[side], flow->total[side]);
            both->self[side] += flow->self[side];
        }
    }
}

void callers_find(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                  size_t count, struct callers *results) {
    uint32_t *result_plus_one = allocate_zeroed(rows_count(&analysis->rows), sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        results[i] = (struct callers){.row = rows[i]};
        if (rows[i] != ROW_ALL)
            result_plus_one[rows[i]] = i + 1;
    }
    struct finder finders[MOST_PARTS];
    for (size_t part = 0; part < MOST_PARTS; part++)
        finders[part] =
            (struct finder){analysis, group, results, .result_plus_one = result_plus_one};
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        add_run(finders, &analysis->filtered_runs.items[i]);
    for (size_t part = 1; part < MOST_PARTS; part++)
        add_flows(finders, &finders[part]);
    for (int takes_edges = 0; takes_edges < 2; takes_edges++)
        for (size_t i = 0; i < finders->flows.count; i++)
            if ((finders->flows.items[i].caller != 0) == takes_edges)
                hand_out(finders, &finders->flows.items[i]);
    for (size_t i = 0; i < count; i++) {
        sort_edges(analysis, &results[i].callers);
        sort_edges(analysis, &results[i].callees);
    }
    for (size_t part = 0; part < MOST_PARTS; part++) {
        key_table_release(&finders[part].flow_ids);
        VECTOR_RELEASE(finders[part].flows);
    }
    free(result_plus_one);
}

void edge_add_marks(const struct edge *edge, struct buffer *out) {
    const int64_t *count = edge->count;
    if (count[SIDE_BASE] && count[SIDE_NEW] && count[SIDE_BASE] != count[SIDE_NEW])
        buffer_printf(out, "  %s to %s calls", quantity_format((double)count[SIDE_BASE], "").text,
                      quantity_format((double)count[SIDE_NEW], "").text);
    else if (larger_side(count))
        buffer_printf(out, "  %s call%s", quantity_format((double)larger_side(count), "").text,
                      larger_side(count) == 1 ? "" : "s");
    if (edge->is_estimate)
        buffer_add_text(out, ESTIMATE_MARK);
}

void callers_release(struct callers *callers) {
    VECTOR_RELEASE(callers->callers);
    VECTOR_RELEASE(callers->callees);
}
