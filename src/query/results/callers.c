#include "query/results/callers.h"

#include "base/path_table.h"
#include "base/pool.h"
#include "query/walk.h"

/* What passes from a caller to a callee; with caller 0, all that passes through the callee. */
struct flow {
    uint32_t caller, callee;
    uint32_t open_calls;
    int64_t total[SIDE_COUNT];
};

struct finder {
    const struct analysis *analysis;
    uint32_t group;
    struct callers *results;
    uint32_t *result_plus_one; /* by row */
    struct path_table flow_ids;
    VECTOR(struct flow) flows;
};

static struct flow *flow_between(struct finder *finder, uint32_t caller, uint32_t callee) {
    uint32_t *id = path_table_pair(&finder->flow_ids, caller, callee);
    if (*id == PATH_TABLE_NEW) {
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

static void walk_segment(struct finder *finder, struct walk *walk, const struct segment *segment) {
    const struct filtered_run *filtered = walk->filtered;
    const enum side side = filtered->run->side;
    for (uint32_t entry = segment->first; entry <= segment->end; entry++) {
        const uint32_t node = walk_target(walk, segment, entry);
        for (struct walk_step step; walk_leave(walk, node, &step);)
            visit(finder, &step, false, side, filtered->sums[entry]);
        if (node == WALK_END)
            break;
        for (size_t i = walk_enter(walk, node); i < walk->path.count; i++)
            visit(finder, &walk->path.items[i], true, side, filtered->sums[entry]);
        const uint32_t leaf = finder->result_plus_one[walk_leaf(walk)];
        if (leaf)
            finder->results[leaf - 1].self[side] += filtered_run_value(filtered, entry);
    }
}

static void hand_out(const struct finder *finder, const struct flow *flow) {
    const uint32_t of_callee = finder->result_plus_one[flow->callee];
    const uint32_t of_caller = finder->result_plus_one[flow->caller];
    if (!flow->total[SIDE_BASE] && !flow->total[SIDE_NEW])
        return;
    if (!flow->caller)
        memcpy(finder->results[of_callee - 1].total, flow->total, sizeof flow->total);
    else if (of_callee)
        VECTOR_PUSH(finder->results[of_callee - 1].callers,
                    (struct edge){flow->caller, {flow->total[SIDE_BASE], flow->total[SIDE_NEW]}});
    if (of_caller)
        VECTOR_PUSH(finder->results[of_caller - 1].callees,
                    (struct edge){flow->callee, {flow->total[SIDE_BASE], flow->total[SIDE_NEW]}});
}

static int compare_edges(const void *left, const void *right, void *rows) {
    const struct edge *a = left;
    const struct edge *b = right;
    const int64_t a_size = magnitude(a->total[SIDE_BASE]) + magnitude(a->total[SIDE_NEW]);
    const int64_t b_size = magnitude(b->total[SIDE_BASE]) + magnitude(b->total[SIDE_NEW]);
    return a_size != b_size
               ? COMPARE(b_size, a_size)
               : span_compare(rows_get(rows, a->row)->name, rows_get(rows, b->row)->name);
}

static void sort_edges(const struct analysis *analysis, const edge_vector *edges) {
    if (edges->count)
        qsort_r(edges->items, edges->count, sizeof *edges->items, compare_edges,
                (void *)&analysis->rows);
}

/* Each side has a finder of its own. */
static void walk_side(void *finders, size_t side) {
    struct finder finder = ((struct finder *)finders)[side];
    for (size_t i = 0; i < finder.analysis->filtered_runs.count; i++) {
        struct walk walk = {.filtered = &finder.analysis->filtered_runs.items[i]};
        for (size_t j = 0; walk.filtered->run->side == side && j < walk.filtered->segments.count;
             j++)
            if (finder.group == ALL_GROUPS ||
                walk.filtered->segments.items[j].group == finder.group)
                walk_segment(&finder, &walk, &walk.filtered->segments.items[j]);
        VECTOR_RELEASE(walk.path);
    }
    ((struct finder *)finders)[side] = finder;
}

void callers_find(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                  size_t count, struct callers *results) {
    uint32_t *result_plus_one = allocate_zeroed(rows_count(&analysis->rows), sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        results[i] = (struct callers){.row = rows[i]};
        if (rows[i] != ROW_ALL)
            result_plus_one[rows[i]] = i + 1;
    }
    struct finder finders[SIDE_COUNT];
    finders[SIDE_BASE] = finders[SIDE_NEW] =
        (struct finder){analysis, group, results, .result_plus_one = result_plus_one};
    if (analysis->is_comparison)
        pool_for_each(SIDE_COUNT, walk_side, finders);
    else
        walk_side(finders, SIDE_BASE);
    for (size_t i = 0; i < finders[SIDE_NEW].flows.count; i++) {
        const struct flow *flow = &finders[SIDE_NEW].flows.items[i];
        flow_between(&finders[SIDE_BASE], flow->caller, flow->callee)->total[SIDE_NEW] =
            flow->total[SIDE_NEW];
    }
    for (size_t i = 0; i < finders[SIDE_BASE].flows.count; i++)
        hand_out(&finders[SIDE_BASE], &finders[SIDE_BASE].flows.items[i]);
    for (size_t i = 0; i < count; i++) {
        sort_edges(analysis, &results[i].callers);
        sort_edges(analysis, &results[i].callees);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        path_table_release(&finders[side].flow_ids);
        VECTOR_RELEASE(finders[side].flows);
    }
    free(result_plus_one);
}

void callers_release(struct callers *callers) {
    VECTOR_RELEASE(callers->callers);
    VECTOR_RELEASE(callers->callees);
}
