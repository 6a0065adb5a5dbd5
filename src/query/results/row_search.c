#include "query/results/row_search.h"

enum mark {
    MARK_MATCH = 1 << 0,
    MARK_ABOVE = 1 << 1,  /* a match is here or nearer the root */
    MARK_BELOW = 1 << 2,  /* a match with weight is here or nearer a leaf */
    MARK_WEIGHT = 1 << 3, /* a kept sample is here or nearer a leaf */
};

static bool group_matches(const struct row_search *search, uint32_t group) {
    const struct group_rows rows = analysis_group(search->analysis, group);
    for (size_t i = 0; i < rows.count; i++)
        if (search->is_match[rows.rows[i]])
            return true;
    return false;
}

static uint8_t *mark_run(struct row_search *search, const struct filtered_run *filtered,
                         bool *occurs) {
    const struct node *nodes = filtered->tree.nodes;
    uint8_t *marks = allocate(filtered->tree.count, 1);
    marks[0] = 0;
    for (uint32_t node = 1; node < filtered->tree.count; node++)
        marks[node] = search->is_match[filtered_run_row(filtered, node)]
                          ? MARK_MATCH | MARK_ABOVE
                          : marks[nodes[node].parent] & MARK_ABOVE;
    for (size_t i = 0; i < filtered->segments.count; i++) {
        const struct segment *segment = &filtered->segments.items[i];
        const bool all_match = group_matches(search, segment->group);
        for (uint32_t entry = segment->first; entry < segment->end; entry++) {
            uint8_t *mark = &marks[filtered->entries[entry].key];
            *mark |= filtered_run_value(filtered, entry) ? MARK_WEIGHT : 0;
            search->matched[filtered->run->side] +=
                all_match || *mark & MARK_ABOVE ? magnitude(filtered_run_value(filtered, entry))
                                                : 0;
        }
    }
    for (uint32_t node = filtered->tree.count - 1; node > 0; node--) {
        if (marks[node] & MARK_MATCH && marks[node] & MARK_WEIGHT) {
            marks[node] |= MARK_BELOW;
            occurs[filtered_run_row(filtered, node)] = true;
        }
        marks[nodes[node].parent] |= marks[node] & (MARK_BELOW | MARK_WEIGHT);
    }
    return marks;
}

static struct row_search *search_rows(const struct analysis *analysis, bool *is_match) {
    struct row_search *search = allocate_zeroed(1, sizeof *search);
    bool *occurs = allocate_zeroed(rows_count(&analysis->rows), sizeof *occurs);
    is_match[ROW_ALL] = false;
    search->analysis = analysis;
    search->is_match = is_match;
    search->marks = allocate(analysis->filtered_runs.count, sizeof *search->marks);
    for (size_t i = 0; i < analysis->filtered_runs.count; i++)
        search->marks[i] = mark_run(search, &analysis->filtered_runs.items[i], occurs);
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
    for (size_t i = 0; i < search->analysis->filtered_runs.count; i++)
        free(search->marks[i]);
    free(search->marks);
    free(search->is_match);

    free(search);
}

bool row_search_holds(const struct row_search *search, size_t run, uint32_t node) {
    return search->marks[run][node] & MARK_ABOVE;
}

bool row_search_reaches(const struct row_search *search, const struct calltree *tree, uint32_t id) {
    const struct call call = calltree_get(tree, id);
    bool reaches = search->is_match[call.row];
    for (uint32_t i = 0; !reaches && i < call.member_count; i++) {
        const struct call_member *member = &tree->members.items[call.first_member + i];
        if (member->node == NO_NODE)
            continue;
        /* Headings stand above the root of the tree, and any of them may be the match. */
        reaches = !member->node || search->marks[member->filtered][member->node] &
                                       (tree->is_inverted ? MARK_ABOVE : MARK_BELOW);
    }
    return reaches;
}
