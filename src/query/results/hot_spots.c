#include "query/results/hot_spots.h"

/* Of some entries of one run, and which of them is the heaviest. */
struct cost {
    int64_t total, size, heaviest;
    uint32_t segment, entry;
};

struct tally {
    struct hot_spot spot;
    int64_t heaviest; /* of its entries */
};

/* What one function spent in one callee, over a stretch of entries. */
struct exit {
    uint32_t row, callee;
    int64_t size;
};

struct finder {
    const struct analysis *analysis;
    struct hot_spots spots;
    uint8_t *origins;         /* by row; ORIGIN_COUNT for what is no function */
    uint32_t *tally_plus_one; /* by row */
    VECTOR(struct tally) tallies;
    VECTOR(struct exit) exits;

    const struct filtered_run *filtered;
    /* By node that is hidden or not the user's: one more than its visible row and its anchor, once
     * they are known. So the work follows the samples that are kept, and no stack is climbed twice.
     */
    uint32_t *known_visible, *known_anchors;
    id_vector climbed;
};

static uint32_t parent_of(const struct finder *finder, uint32_t node) {
    return finder->filtered->tree.nodes[node].parent;
}

static bool is_own(const struct finder *finder, uint32_t node) {
    return finder->origins[filtered_run_row(finder->filtered, node)] == ORIGIN_OWN;
}

static uint32_t visible_row(const struct finder *finder, uint32_t start) {
    uint32_t node = start;
    while (node && !filtered_run_row(finder->filtered, node) && !finder->known_visible[node])
        node = parent_of(finder, node);
    const uint32_t row = node && !filtered_run_row(finder->filtered, node)
                             ? finder->known_visible[node] - 1
                             : filtered_run_row(finder->filtered, node);
    for (; start != node; start = parent_of(finder, start))
        finder->known_visible[start] = row + 1;
    return row;
}

/* For a stack that ends outside the user's code, the callee through which it last left; 0 if it
 * never was in it. */
static uint32_t anchor_of(struct finder *finder, uint32_t node) {
    for (; node && !is_own(finder, node) && !finder->known_anchors[node];
         node = parent_of(finder, node))
        VECTOR_PUSH(finder->climbed, node);
    uint32_t anchor = !node || is_own(finder, node) ? node : finder->known_anchors[node] - 1;
    for (bool is_inside = finder->climbed.count && is_own(finder, anchor); finder->climbed.count;) {
        node = finder->climbed.items[--finder->climbed.count];
        if (is_inside && filtered_run_row(finder->filtered, node)) {
            anchor = node;
            is_inside = false;
        }
        finder->known_anchors[node] = anchor + 1;
    }
    return anchor;
}

static struct tally *tally_of(struct finder *finder, uint32_t row) {
    if (!finder->tally_plus_one[row]) {
        VECTOR_PUSH(finder->tallies, (struct tally){.spot = {.row = row}});
        finder->tally_plus_one[row] = (uint32_t)finder->tallies.count;
    }
    return &finder->tallies.items[finder->tally_plus_one[row] - 1];
}

static void charge(struct finder *finder, uint32_t row, struct cost cost, enum origin origin) {
    struct tally *tally = tally_of(finder, row);
    tally->spot.total[finder->filtered->run->side] += cost.total;
    tally->spot.size += cost.size;
    tally->spot.by_origin[origin] += cost.size;
    if (cost.heaviest > tally->heaviest) {
        tally->heaviest = cost.heaviest;
        tally->spot.filtered = (uint32_t)(finder->filtered - finder->analysis->filtered_runs.items);
        tally->spot.segment = cost.segment;
        tally->spot.entry = cost.entry;
    }
}

/* Of an entry that ends outside the user's code. */
static void charge_owner(struct finder *finder, struct cost cost, enum origin origin) {
    const uint32_t anchor = anchor_of(finder, finder->filtered->entries[cost.entry].key);
    if (!anchor)
        return;
    const struct exit exit = {visible_row(finder, parent_of(finder, anchor)),
                              filtered_run_row(finder->filtered, anchor), cost.size};
    charge(finder, exit.row, cost, origin);
    if (finder->exits.count && VECTOR_LAST(finder->exits).row == exit.row &&
        VECTOR_LAST(finder->exits).callee == exit.callee)
        VECTOR_LAST(finder->exits).size += exit.size;
    else
        VECTOR_PUSH(finder->exits, exit);
}

/* The rows of a block are found first, so that their misses of the cache overlap. */
static void add_segment(struct finder *finder, uint32_t index, struct cost *selves) {
    enum { BLOCK = 256 };
    const struct filtered_run *filtered = finder->filtered;
    const struct segment segment = filtered->segments.items[index];
    for (uint32_t first = segment.first, count = 0; first < segment.end; first += count) {
        uint32_t rows[BLOCK];
        count = MIN(segment.end - first, BLOCK);
        for (uint32_t i = 0; i < count; i++)
            rows[i] = filtered_run_row(filtered, filtered->entries[first + i].key);
        for (uint32_t i = 0; i < count; i++)
            __builtin_prefetch(&selves[rows[i]]);
        for (uint32_t entry = first; entry < first + count; entry++) {
            const uint32_t row = rows[entry - first]
                                     ? rows[entry - first]
                                     : visible_row(finder, filtered->entries[entry].key);
            const int64_t size = filtered->sizes[entry + 1] - filtered->sizes[entry];
            const struct cost cost = {filtered_run_value(filtered, entry), size, size, index,
                                      entry};
            struct cost *self = &selves[row];
            self->total += cost.total;
            self->size += size;
            if (size > self->heaviest)
                *self = (struct cost){self->total, self->size, size, index, entry};
            if (finder->origins[row] != ORIGIN_OWN && finder->origins[row] != ORIGIN_COUNT)
                charge_owner(finder, cost, finder->origins[row]);
        }
    }
}

static void add_run(struct finder *finder, const struct filtered_run *filtered) {
    const uint32_t count = rows_count(&finder->analysis->rows);
    struct cost *selves = allocate_zeroed(count, sizeof *selves);
    finder->filtered = filtered;
    finder->known_visible = allocate_zeroed(filtered->tree.count, sizeof(uint32_t));
    finder->known_anchors = allocate_zeroed(filtered->tree.count, sizeof(uint32_t));
    for (uint32_t segment = 0; segment < filtered->segments.count; segment++)
        add_segment(finder, segment, selves);
    for (uint32_t row = 0; row < count; row++) {
        if (!selves[row].size || finder->origins[row] == ORIGIN_COUNT)
            continue;
        finder->spots.self_sizes[row] += selves[row].size;
        finder->spots.by_origin[finder->origins[row]] += selves[row].size;
        charge(finder, row, selves[row], finder->origins[row]);
    }
    free(finder->known_anchors);
    free(finder->known_visible);
    free(selves);
}

static int compare_tallies(const void *left, const void *right, void *rows) {
    const struct hot_spot *a = &((const struct tally *)left)->spot;
    const struct hot_spot *b = &((const struct tally *)right)->spot;
    if (a->size != b->size)
        return COMPARE(b->size, a->size);
    return span_compare(rows_get(rows, a->row)->name, rows_get(rows, b->row)->name);
}

/* Sorting them all would take longer than finding them. */
static void keep_largest(struct finder *finder, bool own) {
    struct tally best[2 * MOST_HOT_SPOTS];
    size_t count = 0;
    int64_t least = 1;
    for (size_t i = 0; i <= finder->tallies.count; i++) {
        if (count == COUNT_OF(best) || i == finder->tallies.count) {
            qsort_r(best, count, sizeof *best, compare_tallies, (void *)&finder->analysis->rows);
            least = count > MOST_HOT_SPOTS ? best[MOST_HOT_SPOTS - 1].spot.size : least;
            count = MIN(count, MOST_HOT_SPOTS);
        }
        if (i < finder->tallies.count && finder->tallies.items[i].spot.size >= least &&
            (finder->origins[finder->tallies.items[i].spot.row] == ORIGIN_OWN) == own)
            best[count++] = finder->tallies.items[i];
    }
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(finder->spots.all, best[i].spot);
}

static void find_callees(struct finder *finder) {
    struct hot_spots *spots = &finder->spots;
    uint32_t *spot_plus_one =
        allocate_zeroed(rows_count(&finder->analysis->rows), sizeof(uint32_t));
    struct intern_table pairs = {0};
    VECTOR(int64_t) sizes = {0};
    for (uint32_t i = 0; i < spots->own_count; i++)
        spot_plus_one[spots->all.items[i].row] = i + 1;
    for (size_t i = 0; i < finder->exits.count; i++) {
        const struct exit exit = finder->exits.items[i];
        if (!spot_plus_one[exit.row])
            continue;
        struct hot_spot *spot = &spots->all.items[spot_plus_one[exit.row] - 1];
        const uint32_t pair =
            intern(&pairs, (uint32_t[]){exit.row, exit.callee}, sizeof(uint32_t[2]));
        while (pair >= sizes.count)
            VECTOR_PUSH(sizes, 0);
        sizes.items[pair] += exit.size;
        if (sizes.items[pair] > MAX(spot->callee_size, spots->self_sizes[exit.row])) {
            spot->callee = exit.callee;
            spot->callee_size = sizes.items[pair];
        }
    }
    VECTOR_RELEASE(sizes);
    intern_release(&pairs);
    free(spot_plus_one);
}

struct hot_spots hot_spots_find(const struct analysis *analysis) {
    const uint32_t count = rows_count(&analysis->rows);
    struct finder finder = {.analysis = analysis,
                            .spots = {.self_sizes = allocate_zeroed(count, sizeof(int64_t))},
                            .origins = allocate(count, sizeof(uint8_t)),
                            .tally_plus_one = allocate_zeroed(count, sizeof(uint32_t))};
    for (uint32_t id = 0; id < count; id++) {
        const struct row *row = rows_get(&analysis->rows, id);
        finder.origins[id] = (uint8_t)(row->role == ROW_FRAME ? row->origin : ORIGIN_COUNT);
    }
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        add_run(&finder, &analysis->filtered_runs.items[i]);
    keep_largest(&finder, true);
    finder.spots.own_count = finder.spots.all.count;
    keep_largest(&finder, false);
    find_callees(&finder);
    for (uint32_t row = 0; row < count; row++)
        finder.spots.largest_self = MAX(finder.spots.largest_self, finder.spots.self_sizes[row]);
    free(finder.origins);
    free(finder.tally_plus_one);
    VECTOR_RELEASE(finder.tallies);
    VECTOR_RELEASE(finder.exits);
    VECTOR_RELEASE(finder.climbed);
    return finder.spots;
}

void hot_spots_release(struct hot_spots *spots) {
    VECTOR_RELEASE(spots->all);
    free(spots->self_sizes);
    *spots = (struct hot_spots){0};
}

/* The rows that lead from the tree's root through the spot's heaviest stack. */
static id_vector path_of(const struct hot_spot *spot, const struct calltree *tree) {
    const struct filtered_run *filtered = &tree->analysis->filtered_runs.items[spot->filtered];
    const struct segment *segment = &filtered->segments.items[spot->segment];
    const struct group_rows group = analysis_group(tree->analysis, segment->group);
    id_vector path = {0};
    for (size_t i = 0; i < group.count; i++)
        VECTOR_PUSH(path, group.rows[i]);
    if (segment->is_cut && !tree->is_inverted)
        VECTOR_PUSH(path, ROW_TRUNCATED);
    const size_t start = path.count;
    for (uint32_t node = filtered->entries[spot->entry].key; node;
         node = filtered->tree.nodes[node].parent)
        if (filtered_run_row(filtered, node))
            VECTOR_PUSH(path, filtered_run_row(filtered, node));
    for (size_t low = start, high = path.count; !tree->is_inverted && low + 1 < high; low++) {
        const uint32_t row = path.items[--high];
        path.items[high] = path.items[low];
        path.items[low] = row;
    }
    return path;
}

uint32_t hot_spot_call(const struct hot_spot *spot, struct calltree *tree) {
    id_vector path = path_of(spot, tree);
    uint32_t best = CALL_ROOT;
    for (size_t i = 0; i < path.count && calltree_get(tree, best).row != spot->row; i++) {
        const uint32_t child = calltree_child(tree, best, path.items[i]);
        if (child == NO_CALL)
            break;
        best = child;
    }
    VECTOR_RELEASE(path);
    /* Those that are wide enough to draw are known already. */
    const struct call *calls = tree->calls.items;
    for (uint32_t id = CALL_ROOT; id < tree->calls.count; id++)
        if (calls[id].row == spot->row &&
            (calls[best].row != spot->row || call_size(&calls[id]) > call_size(&calls[best])))
            best = id;
    return best;
}
