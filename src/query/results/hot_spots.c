#include "query/results/hot_spots.h"

/* What one function spent in one callee. */
struct spending {
    uint32_t row, callee;
    int64_t size;
};

struct tally {
    struct hot_spot spot;
    int64_t heaviest; /* of its entries */
};

struct finder {
    const struct analysis *analysis;
    struct hot_spots spots;
    uint8_t *origins;         /* by row; ORIGIN_COUNT for what is no function */
    uint32_t *tally_plus_one; /* by row */
    VECTOR(struct tally) tallies;
    VECTOR(struct spending) exits;
};

static struct tally *tally_of(struct finder *finder, uint32_t row) {
    if (!finder->tally_plus_one[row]) {
        VECTOR_PUSH(finder->tallies, (struct tally){.spot = {.row = row}});
        finder->tally_plus_one[row] = (uint32_t)finder->tallies.count;
    }
    return &finder->tallies.items[finder->tally_plus_one[row] - 1];
}

static void add_to_tally(struct finder *finder, uint32_t row, struct charge charge, uint32_t run,
                         enum origin running) {
    struct tally *tally = tally_of(finder, row);
    tally->spot.total[finder->analysis->filtered_runs.items[run].run->side] += charge.total;
    tally->spot.size += charge.size;
    tally->spot.by_origin[running] += charge.size;
    if (charge.heaviest > tally->heaviest ||
        (charge.heaviest == tally->heaviest && run == tally->spot.filtered &&
         charge.entry < tally->spot.entry)) {
        tally->heaviest = charge.heaviest;
        tally->spot.filtered = run;
        tally->spot.entry = charge.entry;
    }
}

static void add_run(struct finder *finder, uint32_t run, const struct endings *endings) {
    const uint32_t count = rows_count(&finder->analysis->rows);
    struct charge *charges =
        endings_charge(endings, &finder->analysis->filtered_runs.items[run], count);
    for (uint32_t row = 0; row < count; row++) {
        if (!charges[row].size || finder->origins[row] == ORIGIN_COUNT)
            continue;
        add_to_tally(finder, row, charges[row], run, finder->origins[row]);
        finder->spots.self_sizes[row] += charges[row].size;
        finder->spots.by_origin[finder->origins[row]] += charges[row].size;
    }
    for (size_t i = 1; i < endings->exits.count; i++) {
        const struct exit exit = endings->exits.items[i];
        const struct charge charge = charges[count + i];
        if (!charge.size)
            continue;
        add_to_tally(finder, exit.own, charge, run, exit.origin);
        VECTOR_PUSH(finder->exits, (struct spending){exit.own, exit.callee, charge.size});
    }
    free(charges);
}

/* Whether no filter from `first` on removes frames. Folding recursion leaves the ends of stacks as
 * they were. */
static bool keeps_frames_from(const struct analysis *analysis, enum filter_kind first) {
    for (size_t i = 0; i < analysis->query.filters.count; i++)
        if (analysis->query.filters.items[i].kind >= first &&
            analysis->query.filters.items[i].kind < FILTER_WHERE)
            return false;
    return analysis->filtered_runs.count == 1;
}

/* With these options, hiding one frame may bring another back. */
static bool only_hides_frames(const struct analysis *analysis) {
    return keeps_frames_from(analysis, FILTER_SHOW_FROM) && !analysis->query.no_inlines &&
           !analysis->query.own_only && !analysis->query.fold_recursion;
}

static void add_runs(struct finder *finder, struct endings *kept) {
    const struct analysis *analysis = finder->analysis;
    const bool is_usual = keeps_frames_from(analysis, FILTER_HIDE);
    if (is_usual && kept->of_sample) {
        add_run(finder, 0, kept);
        return;
    }
    for (uint32_t run = 0; run < analysis->filtered_runs.count; run++) {
        const struct filtered_run *filtered = &analysis->filtered_runs.items[run];
        struct endings endings =
            kept->of_sample && only_hides_frames(analysis)
                ? endings_amend(kept, filtered, finder->origins, rows_count(&analysis->rows))
                : endings_find(filtered, finder->origins);
        add_run(finder, run, &endings);
        if (is_usual && filtered->count == filtered->profile->samples.count)
            *kept = endings;
        else
            endings_release(&endings);
    }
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
        const struct spending exit = finder->exits.items[i];
        if (!spot_plus_one[exit.row])
            continue;
        struct hot_spot *spot = &spots->all.items[spot_plus_one[exit.row] - 1];
        const uint32_t pair =
            intern(&pairs, (uint32_t[]){exit.row, exit.callee}, sizeof(uint32_t[2]));
        while (pair >= sizes.count)
            VECTOR_PUSH(sizes, 0);
        sizes.items[pair] += exit.size;
        const bool wins_tie = sizes.items[pair] == spot->callee_size && exit.callee < spot->callee;
        if (wins_tie || sizes.items[pair] > MAX(spot->callee_size, spots->self_sizes[exit.row])) {
            spot->callee = exit.callee;
            spot->callee_size = sizes.items[pair];
        }
    }
    VECTOR_RELEASE(sizes);
    intern_release(&pairs);
    free(spot_plus_one);
}

struct hot_spots hot_spots_find(const struct analysis *analysis, struct endings *kept) {
    const uint32_t count = rows_count(&analysis->rows);
    struct finder finder = {.analysis = analysis,
                            .spots = {.self_sizes = allocate_zeroed(count, sizeof(int64_t))},
                            .origins = allocate(count, sizeof(uint8_t)),
                            .tally_plus_one = allocate_zeroed(count, sizeof(uint32_t))};
    for (uint32_t id = 0; id < count; id++) {
        const struct row *row = rows_get(&analysis->rows, id);
        finder.origins[id] = (uint8_t)(row->role == ROW_FRAME ? row->origin : ORIGIN_COUNT);
    }
    add_runs(&finder, kept);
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
    const struct segment *segment = filtered->segments.items;
    while (segment->end <= spot->entry)
        segment++;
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
