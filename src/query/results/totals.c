#include "query/results/totals.h"

#include "query/results/row_order.h"
#include "query/results/sweep.h"
#include "query/walk.h"

enum { NODES_PER_ENTRY_TO_SWEEP = 24, FETCH_AHEAD = 12, FEW_ROWS = 64 };

struct tally {
    int64_t sum_at_entry;    /* the running sum when the walk entered the outermost call */
    uint32_t open_calls;     /* on the walk's path */
    uint32_t index_plus_one; /* in the totals' rows */
};

static struct row_costs *costs_for(struct totals *totals, uint32_t row) {
    struct tally *tally = &totals->tallies[row];
    if (!tally->index_plus_one) {
        VECTOR_PUSH(totals->rows, (struct row_costs){.row = row});
        tally->index_plus_one = (uint32_t)totals->rows.count;
    }
    return &totals->rows.items[tally->index_plus_one - 1];
}

static void leave_until(struct totals *totals, struct walk *walk, uint32_t node, int64_t sum) {
    for (struct walk_step step; walk_leave(walk, node, &step);) {
        struct tally *tally = &totals->tallies[step.row];
        if (--tally->open_calls == 0)
            totals->rows.items[tally->index_plus_one - 1].total[walk->filtered->run->side] +=
                sum - tally->sum_at_entry;
    }
}

static void add_segment(struct totals *totals, struct walk *walk, const struct segment *segment,
                        const int64_t *values) {
    const struct filtered_run *filtered = walk->filtered;
    int64_t sum = 0;
    for (uint32_t entry = segment->first; entry < segment->end; entry++) {
        /* The entries of a group lie far apart in the tree. */
        if (entry + FETCH_AHEAD < segment->end) {
            const struct node *ahead =
                &filtered->tree.nodes[filtered->entries[entry + FETCH_AHEAD].key];
            __builtin_prefetch(ahead);
            __builtin_prefetch((const char *)ahead -
                               MIN((size_t)(ahead - filtered->tree.nodes), 5) * sizeof *ahead);
        }
        const int64_t value =
            values ? values[filtered->entries[entry].id] : filtered_run_value(filtered, entry);
        if (!value)
            continue;
        const uint32_t node = filtered->entries[entry].key;
        leave_until(totals, walk, node, sum);
        for (size_t i = walk_enter(walk, node); i < walk->path.count; i++) {
            const struct walk_step *step = &walk->path.items[i];
            costs_for(totals, step->row)->inlining |=
                filtered->frame_is_inlined[filtered->tree.nodes[step->node].frame] ? INLINED_ALWAYS
                                                                                   : INLINED_NEVER;
            if (totals->tallies[step->row].open_calls++ == 0)
                totals->tallies[step->row].sum_at_entry = sum;
        }
        costs_for(totals, walk_leaf(walk))->self[filtered->run->side] += value;
        sum += value;
    }
    leave_until(totals, walk, WALK_END, sum);
}

/* The same as add_segment, and several times faster for segments that reach much of the tree. */
static void sweep_segments(struct totals *totals, const struct filtered_run *filtered,
                           const struct segment *segments, size_t count) {
    const uint32_t row_count = rows_count(&totals->analysis->rows);
    struct sweep_tally *tallies = sweep_new(filtered, segments, count, row_count);
    for (uint32_t row = 0; row < row_count; row++) {
        if (!tallies[row].inlining)
            continue;
        struct row_costs *costs = costs_for(totals, row);
        costs->self[filtered->run->side] += tallies[row].self;
        costs->total[filtered->run->side] += tallies[row].total;
        costs->inlining |= (uint8_t)tallies[row].inlining;
    }
    free(tallies);
}

static void add_stacks(struct totals *totals, const struct filtered_run *filtered, uint32_t group,
                       const int64_t *values) {
    size_t count = 0;
    const struct segment *segments = filtered_run_segments(filtered, group, &count);
    if (count && !values &&
        segments[count - 1].end - segments->first >=
            (filtered->tree.count + rows_count(&totals->analysis->rows)) /
                NODES_PER_ENTRY_TO_SWEEP) {
        sweep_segments(totals, filtered, segments, count);
        return;
    }
    struct walk walk = {.filtered = filtered};
    for (size_t i = 0; i < count; i++)
        add_segment(totals, &walk, &segments[i], values);
    VECTOR_RELEASE(walk.path);
}

static void add_recorded(struct totals *totals, const struct filtered_run *filtered) {
    const enum side side = filtered->run->side;
    const uint32_t row_count = rows_count(&totals->analysis->rows);
    struct sweep_tally *tallies =
        sweep_new(filtered, &(struct segment){.end = filtered->count}, 1, row_count);
    for (uint32_t row = 0; row < row_count; row++) {
        const struct recorded_total *recorded = &filtered->recorded_totals[row];
        if (!tallies[row].inlining && !recorded->is_known)
            continue;
        struct row_costs *costs = costs_for(totals, row);
        costs->self[side] += tallies[row].self;
        costs->total[side] += recorded->is_known ? recorded->value : tallies[row].total;
        costs->inlining |= INLINED_NEVER;
    }
    free(tallies);
}

static void add_filtered_run(struct totals *totals, const struct filtered_run *filtered,
                             uint32_t group, const int64_t *values) {
    if (filtered->recorded_totals && filtered->count && !values)
        add_recorded(totals, filtered);
    else
        add_stacks(totals, filtered, group, values);
}

static void begin_fill(struct totals *totals) {
    if (!totals->tallies)
        totals->tallies =
            allocate_zeroed(rows_count(&totals->analysis->rows), sizeof *totals->tallies);
    totals->rows.count = 0;
}

static void end_fill(struct totals *totals) {
    size_t kept = 0;
    for (size_t i = 0; i < totals->rows.count; i++) {
        const struct row_costs costs = totals->rows.items[i];
        totals->tallies[costs.row].index_plus_one = 0;
        const bool is_zero = !(costs.self[SIDE_BASE] | costs.self[SIDE_NEW] |
                               costs.total[SIDE_BASE] | costs.total[SIDE_NEW]);
        if (!is_zero && rows_get(&totals->analysis->rows, costs.row)->role == ROW_FRAME)
            totals->rows.items[kept++] = costs;
    }
    totals->rows.count = kept;
}

void totals_fill(struct totals *totals, uint32_t group) {
    begin_fill(totals);
    for (size_t i = 0; i < totals->analysis->filtered_runs.count; i++)
        add_filtered_run(totals, &totals->analysis->filtered_runs.items[i], group, NULL);
    end_fill(totals);
}

void totals_fill_from(struct totals *totals, const struct filtered_run *filtered, uint32_t group,
                      const int64_t *values) {
    begin_fill(totals);
    add_filtered_run(totals, filtered, group, values);
    end_fill(totals);
}

struct type_cost *type_costs_new(const struct analysis *analysis, uint32_t group, uint32_t type) {
    /* The same run with other running sums, of which only the group's are filled in. */
    struct filtered_run other = analysis->filtered_runs.items[0];
    const int64_t *values = profile_values(other.profile, type);
    size_t count = 0;
    const struct segment *segments = filtered_run_segments(&other, group, &count);
    struct type_cost *costs = allocate_zeroed(rows_count(&analysis->rows), sizeof *costs);
    if (!count)
        return costs;
    other.sums = allocate((size_t)other.count + 1, sizeof *other.sums);
    other.sizes = allocate((size_t)other.count + 1, sizeof *other.sizes);
    uint32_t entry = segments->first;
    other.sums[entry] = other.sizes[entry] = 0;
    for (; entry < segments[count - 1].end; entry++) {
        const int64_t value = values[other.entries[entry].id];
        other.sums[entry + 1] = other.sums[entry] + value;
        other.sizes[entry + 1] = other.sizes[entry] + magnitude(value);
    }
    other.measure = (struct measure){type, 1};
    other.whole = other.profile->types.items[type].total;
    other.recorded_totals = NULL;
    recorded_calls_apply(&other, &analysis->query, rows_count(&analysis->rows));
    struct totals totals = {.analysis = analysis};
    totals_fill_from(&totals, &other, group, NULL);
    for (size_t i = 0; i < totals.rows.count; i++) {
        const struct row_costs *row = &totals.rows.items[i];
        costs[row->row] =
            (struct type_cost){row->self[other.run->side], row->total[other.run->side]};
    }
    totals_release(&totals);
    free(other.recorded_totals);
    free(other.sums);
    free(other.sizes);
    return costs;
}

struct ordering {
    const struct row_costs *costs;
    enum total_order order;
};

static struct sized_row key_of_index(const void *index, const void *context) {
    const struct ordering *ordering = context;
    const struct row_costs *costs = &ordering->costs[*(const uint32_t *)index];
    const int64_t size = larger_side(ordering->order == ORDER_TOTAL ? costs->total : costs->self);
    return (struct sized_row){costs->row, ordering->order == ORDER_NAME ? 0 : size};
}

id_vector totals_order(const struct totals *totals, enum total_order order, size_t wanted) {
    const struct row_order by_size = {totals->analysis, key_of_index,
                                      &(struct ordering){totals->rows.items, order}};
    id_vector indexes = id_vector_sequence(totals->rows.count);
    uint32_t *items = indexes.items;
    if (wanted > FEW_ROWS)
        row_order_sort(&by_size, items, indexes.count, sizeof *items);
    /* For a few, each row is inserted among the best so far; most fail at the first comparison. */
    for (uint32_t i = 1; wanted <= FEW_ROWS && i < indexes.count; i++) {
        size_t at = i;
        for (size_t before = MIN(i, wanted);
             before && row_order_compare(&by_size, &i, &items[before - 1]) < 0; at = --before)
            items[at] = items[before - 1];
        items[at] = i;
    }
    indexes.count = MIN(indexes.count, wanted);
    return indexes;
}

void totals_release(struct totals *totals) {
    VECTOR_RELEASE(totals->rows);
    free(totals->tallies);
    totals->tallies = NULL;
}

static int compare_groups(const void *left, const void *right) {
    const struct group_total *a = left;
    const struct group_total *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->group, b->group);
}

group_totals group_totals_new(const struct analysis *analysis) {
    const uint32_t count = intern_count(&analysis->groups);
    group_totals groups = {allocate_zeroed(count, sizeof(struct group_total)), 0, count};
    for (size_t i = 0; i < analysis->filtered_runs.count; i++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[i];
        for (size_t j = 0; j < filtered->segments.count; j++) {
            const struct segment *segment = &filtered->segments.items[j];
            struct group_total *group = &groups.items[segment->group];
            group->group = segment->group;
            group->total[filtered->run->side] +=
                filtered->sums[segment->end] - filtered->sums[segment->first];
            group->size += filtered->sizes[segment->end] - filtered->sizes[segment->first];
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (groups.items[i].size)
            groups.items[groups.count++] = groups.items[i];
    VECTOR_SORT(groups, compare_groups);
    return groups;
}
