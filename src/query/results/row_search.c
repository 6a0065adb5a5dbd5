#include "query/results/row_search.h"

#include "base/favour.h"

typedef VECTOR(struct keyed_id) node_list;

struct findings {
    bool *occurs; /* by row */
    int64_t matched;
};

struct marking {
    const struct filtered_run *filtered;
    const bool *frame_matches;
    const bool *segment_matches; /* by its group, so that all its entries count */
    bool *is_held;
    node_list *nodes;          /* by slice */
    struct findings *findings; /* by worker */
};

static bool group_matches(const struct row_search *search, uint32_t group) {
    const struct group_rows rows = analysis_group(search->analysis, group);
    for (size_t i = 0; i < rows.count; i++)
        if (search->is_match[rows.rows[i]])
            return true;
    return false;
}

static inline bool is_match(const struct marking *marking, const struct filtered_run *filtered,
                            uint32_t node) {
    return marking->frame_matches[filtered->tree.nodes[node].frame] &&
           filtered_run_row(filtered, node);
}

static int64_t weigh_held(const struct marking *marking, const struct tree_slice *slice) {
    const struct filtered_run *filtered = marking->filtered;
    int64_t weight = 0;
    for (size_t i = 0; i < filtered->segments.count; i++) {
        const struct segment part =
            filtered_run_slice(filtered, filtered->segments.items[i], slice);
        for (uint32_t entry = part.first; !marking->segment_matches[i] && entry < part.end; entry++)
            weight += (filtered->sizes[entry + 1] - filtered->sizes[entry]) &
                      -(int64_t)marking->is_held[filtered->entries[entry].key];
    }
    return weight;
}

/* Marks what matches hold, and lists them all. Returns how many are ancestors of the slice. */
static size_t list_matches(const struct marking *marking, const struct tree_slice *slice,
                           node_list *list) {
    const struct filtered_run filtered = *marking->filtered;
    const struct node *nodes = filtered.tree.nodes;
    uint32_t held_until = slice->first;
    for (size_t i = 0; i < slice->ancestors.count; i++) {
        const uint32_t node = slice->ancestors.items[i];
        if (is_match(marking, &filtered, node)) {
            VECTOR_PUSH(*list, (struct keyed_id){node, MIN(nodes[node].end, slice->end)});
            held_until = MAX(held_until, VECTOR_LAST(*list).id);
        }
    }
    const size_t above = list->count;
    VECTOR_RESERVE(*list, above + (slice->end - slice->first) + 1);
    struct keyed_id *next = list->items + above;
    bool *is_held = marking->is_held;
    for (uint32_t node = slice->first, stop = slice->end; node < stop; node++) {
        const bool matches = is_match(marking, &filtered, node);
        tree_foresee(nodes, node);
        *next = (struct keyed_id){node, MIN(nodes[node].end, stop)};
        held_until = MAX(held_until, next->id & -(uint32_t)matches);
        is_held[node] = node < held_until;
        next += matches;
    }
    list->count = (size_t)(next - list->items);
    return above;
}

static void mark_slice(void *context, struct tree_slice *slice) {
    const struct marking marking = *(const struct marking *)context;
    const struct filtered_run *filtered = marking.filtered;
    struct findings *findings = &marking.findings[slice->worker];
    node_list all = {0}; /* the ids are their ends */
    const size_t above = list_matches(&marking, slice, &all);
    int64_t *before = tree_slice_scratch(slice, sizeof *before);
    if (all.count) {
        filtered_run_sum_slice(filtered, filtered->segments.items, filtered->segments.count, slice,
                               filtered->sizes, before);
        findings->matched += weigh_held(&marking, slice);
    }
    node_list kept = {0};
    for (size_t i = 0; i < all.count; i++) {
        const struct keyed_id match = all.items[i];
        const bool has_weight =
            before[match.id - slice->first] != before[MAX(match.key, slice->first) - slice->first];
        findings->occurs[filtered_run_row(filtered, match.key)] |= has_weight;
        if (i >= above && (has_weight || filtered->tree.nodes[match.key].end > slice->end))
            VECTOR_PUSH(kept, match);
    }
    marking.nodes[slice->index] = kept;
    VECTOR_RELEASE(all);
}

/* Takes them over. */
static node_list join_lists(node_list *lists, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += lists[i].count;
    node_list all = {0};
    VECTOR_RESERVE(all, total);
    for (size_t i = 0; i < count; i++) {
        VECTOR_TAKE_OVER(all, lists[i]);
        favour_give_way();
    }
    return all;
}

static struct run_matches mark_run(struct row_search *search, const struct filtered_run *filtered,
                                   bool *occurs) {
    const uint32_t row_count = rows_count(&search->analysis->rows);
    int64_t *matched = &search->matched[filtered->run->side];
    bool *frame_matches = allocate(filtered_run_frame_count(filtered), sizeof *frame_matches);
    for (size_t i = 0; i < filtered_run_frame_count(filtered); i++)
        frame_matches[i] = search->is_match[filtered->frame_rows[i]];
    bool *segment_matches = allocate(filtered->segments.count, sizeof *segment_matches);
    for (size_t i = 0; i < filtered->segments.count; i++) {
        const struct segment segment = filtered->segments.items[i];
        segment_matches[i] = group_matches(search, segment.group);
        if (segment_matches[i])
            *matched += filtered->sizes[segment.end] - filtered->sizes[segment.first];
    }
    struct tree_pass pass = filtered_run_pass(filtered, filtered->segments.count, 0);
    struct marking marking = {filtered,
                              frame_matches,
                              segment_matches,
                              allocate(filtered->tree.count, sizeof(bool)),
                              allocate_zeroed(tree_most_slices(&filtered->tree), sizeof(node_list)),
                              allocate(pass.workers, sizeof(struct findings))};
    for (size_t i = 0; i < pass.workers; i++)
        marking.findings[i] = (struct findings){.occurs = allocate_zeroed(row_count, sizeof(bool))};
    pass.visit = mark_slice;
    pass.context = &marking;
    tree_pass_run(&filtered->tree, pass);
    for (size_t i = 0; i < pass.workers; i++) {
        *matched += marking.findings[i].matched;
        for (uint32_t row = 0; row < row_count; row++)
            occurs[row] |= marking.findings[i].occurs[row];
        free(marking.findings[i].occurs);
    }
    const node_list nodes = join_lists(marking.nodes, tree_most_slices(&filtered->tree));
    free(marking.findings);
    free(marking.nodes);
    free(segment_matches);
    free(frame_matches);
    return (struct run_matches){marking.is_held, nodes.items, (uint32_t)nodes.count};
}

static struct row_search *search_rows(const struct analysis *analysis, bool *is_match) {
    struct row_search *search = allocate_zeroed(1, sizeof *search);
    bool *occurs = allocate_zeroed(rows_count(&analysis->rows), sizeof *occurs);
    is_match[ROW_ALL] = false;
    search->analysis = analysis;
    search->is_match = is_match;
    search->runs = allocate(analysis->filtered_runs.count, sizeof *search->runs);
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        search->runs[i] = mark_run(search, &analysis->filtered_runs.items[i], occurs);
    for (uint32_t row = 0; row < rows_count(&analysis->rows); row++)
        search->match_count +=
            occurs[row] || (is_match[row] && rows_get(&analysis->rows, row)->role == ROW_GROUP);
    free(occurs);
    return search;
}

struct regex *row_search_compile(const char *pattern, struct error *error) {
    const bool is_exact = *pattern == '^' || strpbrk(pattern, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return regex_new(span_of(pattern), is_exact ? REGEX_ANYWHERE : REGEX_IGNORE_CASE, error);
}

const struct row_search *row_search_new(const struct analysis *analysis, struct regex *regex,
                                        struct error *error) {
    bool *is_match = rows_match(&analysis->rows, regex);
    if (regex_check(regex, error))
        return search_rows(analysis, is_match);
    free(is_match);
    return NULL;
}

const struct row_search *row_search_new_for_row(const struct analysis *analysis, uint32_t row) {
    bool *is_match = allocate_zeroed(rows_count(&analysis->rows), sizeof *is_match);
    is_match[row] = true;
    return search_rows(analysis, is_match);
}

void row_search_free(const struct row_search *made) {
    struct row_search *search = (struct row_search *)made;
    if (!search)
        return;
    for (size_t i = 0; i < search->analysis->filtered_runs.count; i++) {
        free(search->runs[i].is_held);
        free(search->runs[i].nodes);
    }
    free(search->runs);
    free(search->is_match);
    free(search);
}

bool row_search_holds(const struct row_search *search, size_t run, uint32_t node) {
    return search->runs[run].is_held[node];
}

static bool has_match_below(const struct row_search *search, size_t run, uint32_t node) {
    const struct run_matches *matches = &search->runs[run];
    const uint32_t next = sorted_seek(matches->nodes, 0, matches->count, node);
    return next < matches->count &&
           matches->nodes[next].key <
               search->analysis->filtered_runs.items[run].tree.nodes[node].end;
}

bool row_search_reaches(const struct row_search *search, const struct calltree *tree, uint32_t id) {
    const struct call call = calltree_get(tree, id);
    bool reaches = search->is_match[call.row];
    for (uint32_t i = 0; !reaches && i < call.member_count; i++) {
        const struct call_member *member = &tree->members.items[call.first_member + i];
        if (member->node == NO_NODE)
            continue;
        /* Headings stand above the root of the tree, and any of them may be the match. */
        reaches = !member->node || (tree->is_inverted ? row_search_holds : has_match_below)(
                                       search, member->filtered, member->node);
    }
    return reaches;
}
