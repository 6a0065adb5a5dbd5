#include "query/results/totals.h"

#include "query/walk.h"

enum { NODES_PER_ENTRY_TO_SWEEP = 24, FETCH_AHEAD = 12, FEW_ROWS = 64 };

struct tally {
    int64_t sum_at_entry;    /* the running sum when the walk entered the outermost call */
    uint32_t open_calls;     /* on the walk's path */
    uint32_t index_plus_one; /* in the totals' rows */
};

static struct total *total_for(struct totals *totals, uint32_t row) {
    struct tally *tally = &totals->tallies[row];
    if (!tally->index_plus_one) {
        VECTOR_PUSH(totals->rows, (struct total){.row = row});
        tally->index_plus_one = (uint32_t)totals->rows.count;
    }
    return &totals->rows.items[tally->index_plus_one - 1];
}

static void leave_until(struct totals *totals, struct walk *walk, uint32_t node, int64_t sum) {
    for (struct walk_step step; walk_leave(walk, node, &step);) {
        struct tally *tally = &totals->tallies[step.row];
        if (--tally->open_calls == 0)
            totals->rows.items[tally->index_plus_one - 1].cum[walk->slice->run->side] +=
                sum - tally->sum_at_entry;
    }
}

static void add_segment(struct totals *totals, struct walk *walk, const struct segment *segment,
                        const int64_t *values) {
    const struct slice *slice = walk->slice;
    int64_t sum = 0;
    for (uint32_t entry = segment->first; entry < segment->end; entry++) {
        /* The entries of a group lie far apart in the forest. */
        if (entry + FETCH_AHEAD < segment->end) {
            const struct forest_node *ahead =
                &slice->forest.nodes[slice->entries[entry + FETCH_AHEAD].key];
            __builtin_prefetch(ahead);
            __builtin_prefetch((const char *)ahead -
                               MIN((size_t)(ahead - slice->forest.nodes), 5) * sizeof *ahead);
        }
        const int64_t value = values ? values[slice->entries[entry].id] : slice_value(slice, entry);
        if (!value)
            continue;
        const uint32_t node = slice->entries[entry].key;
        leave_until(totals, walk, node, sum);
        for (size_t i = walk_enter(walk, node); i < walk->path.count; i++) {
            const struct walk_step *step = &walk->path.items[i];
            total_for(totals, step->row)->inlining |=
                slice->frame_is_inlined[slice->forest.nodes[step->node].frame] ? INLINED_ALWAYS
                                                                               : INLINED_NEVER;
            if (totals->tallies[step->row].open_calls++ == 0)
                totals->tallies[step->row].sum_at_entry = sum;
        }
        total_for(totals, walk_leaf(walk))->flat[slice->run->side] += value;
        sum += value;
    }
    leave_until(totals, walk, WALK_END, sum);
}

/* By node, and one more: the first entry of the segment that is not before it. */
static uint32_t *find_first_entries(const struct slice *slice, const struct segment *segment) {
    uint32_t *firsts = allocate_zeroed((size_t)slice->forest.count + 1, sizeof *firsts);
    for (uint32_t entry = segment->first; entry < segment->end; entry++)
        firsts[slice->entries[entry].key + 1] = entry + 1;
    for (uint32_t node = 0, first = segment->first; node <= slice->forest.count; node++)
        firsts[node] = first = MAX(first, firsts[node]);
    return firsts;
}

struct sweep_tally {
    int64_t flat, cum;
    uint32_t outermost_end; /* of the last call that was not within another of its row */
    uint32_t inlining;
};

/* The same as add_segment, but by visiting every node of the forest without branching, which is
 * several times faster for a segment that reaches most of them. */
static void sweep_segment(struct totals *totals, const struct slice *slice,
                          const struct segment *segment) {
    const uint32_t row_count = rows_count(&totals->analysis->rows);
    const struct forest_node *nodes = slice->forest.nodes;
    struct sweep_tally *tallies = allocate_zeroed(row_count, sizeof *tallies);
    uint32_t *firsts = find_first_entries(slice, segment);
    firsts[0] = ROW_ALL;
    for (uint32_t node = 1; node < slice->forest.count; node++) {
        const struct forest_node at = nodes[node];
        const uint32_t row = slice_row(slice, node);
        const uint32_t first = firsts[node];
        const uint32_t end = firsts[at.end];
        struct sweep_tally *tally = &tallies[row];
        tally->cum +=
            (slice->sums[end] - slice->sums[first]) & -(int64_t)(node >= tally->outermost_end);
        tally->outermost_end = MAX(tally->outermost_end, at.end);
        tally->inlining |= (uint32_t)(slice->sizes[end] != slice->sizes[first])
                           << slice->frame_is_inlined[at.frame];
        /* A node's place in `firsts` is free once it is passed, and keeps the row that its self
         * goes to. */
        firsts[node] = row ? row : firsts[at.parent];
        tallies[firsts[node]].flat += slice->sums[firsts[node + 1]] - slice->sums[first];
    }
    for (uint32_t row = 0; row < row_count; row++) {
        if (!tallies[row].inlining)
            continue;
        struct total *total = total_for(totals, row);
        total->flat[slice->run->side] += tallies[row].flat;
        total->cum[slice->run->side] += tallies[row].cum;
        total->inlining |= (uint8_t)tallies[row].inlining;
    }
    free(firsts);
    free(tallies);
}

static size_t first_segment_of(const struct slice *slice, uint32_t group) {
    size_t first = 0;
    for (size_t end = slice->segments.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (slice->segments.items[middle].group < group)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void add_slice(struct totals *totals, const struct slice *slice, uint32_t group,
                      const int64_t *values) {
    struct walk walk = {.slice = slice};
    for (size_t i = group == ALL_GROUPS ? 0 : first_segment_of(slice, group);
         i < slice->segments.count; i++) {
        if (group != ALL_GROUPS && slice->segments.items[i].group != group)
            break;
        const struct segment *segment = &slice->segments.items[i];
        if (!values && segment->end - segment->first >=
                           (slice->forest.count + rows_count(&totals->analysis->rows)) /
                               NODES_PER_ENTRY_TO_SWEEP)
            sweep_segment(totals, slice, segment);
        else
            add_segment(totals, &walk, segment, values);
    }
    VECTOR_RELEASE(walk.path);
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
        const struct total total = totals->rows.items[i];
        totals->tallies[total.row].index_plus_one = 0;
        const bool is_zero = !(total.flat[SIDE_BASE] | total.flat[SIDE_NEW] | total.cum[SIDE_BASE] |
                               total.cum[SIDE_NEW]);
        if (!is_zero && rows_get(&totals->analysis->rows, total.row)->role == ROW_FRAME)
            totals->rows.items[kept++] = total;
    }
    totals->rows.count = kept;
}

void totals_fill(struct totals *totals, uint32_t group) {
    begin_fill(totals);
    for (size_t i = 0; i < totals->analysis->slices.count; i++)
        add_slice(totals, &totals->analysis->slices.items[i], group, NULL);
    end_fill(totals);
}

void totals_fill_from(struct totals *totals, const struct slice *slice, uint32_t group,
                      const int64_t *values) {
    begin_fill(totals);
    add_slice(totals, slice, group, values);
    end_fill(totals);
}

struct ordering {
    const struct rows *rows;
    enum total_order order;
};

static int compare_totals(const void *left, const void *right, void *context) {
    const struct ordering *ordering = context;
    const struct total *a = left;
    const struct total *b = right;
    const int64_t a_size = larger_side(ordering->order == ORDER_CUM ? a->cum : a->flat);
    const int64_t b_size = larger_side(ordering->order == ORDER_CUM ? b->cum : b->flat);
    if (ordering->order != ORDER_NAME && a_size != b_size)
        return COMPARE(b_size, a_size);
    return span_compare(rows_get(ordering->rows, a->row)->name,
                        rows_get(ordering->rows, b->row)->name);
}

void totals_sort(struct totals *totals, enum total_order order, size_t wanted) {
    struct ordering ordering = {&totals->analysis->rows, order};
    struct total *rows = totals->rows.items;
    if (wanted > FEW_ROWS && totals->rows.count)
        qsort_r(rows, totals->rows.count, sizeof *rows, compare_totals, &ordering);
    /* For a few, each row is inserted among the best so far; most fail at the first comparison. */
    for (size_t i = 1; wanted <= FEW_ROWS && i < totals->rows.count; i++) {
        const struct total row = rows[i];
        size_t at = i;
        for (size_t before = MIN(i, wanted);
             before && compare_totals(&row, &rows[before - 1], &ordering) < 0; at = --before)
            rows[at] = rows[before - 1];
        rows[at] = row;
    }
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
    for (size_t i = 0; i < analysis->slices.count; i++) {
        const struct slice *slice = &analysis->slices.items[i];
        for (size_t j = 0; j < slice->segments.count; j++) {
            const struct segment *segment = &slice->segments.items[j];
            struct group_total *group = &groups.items[segment->group];
            group->group = segment->group;
            group->total[slice->run->side] +=
                slice->sums[segment->end] - slice->sums[segment->first];
            group->size += slice->sizes[segment->end] - slice->sizes[segment->first];
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (groups.items[i].size)
            groups.items[groups.count++] = groups.items[i];
    VECTOR_SORT(groups, compare_groups);
    return groups;
}
