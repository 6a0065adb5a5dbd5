/* Where some rows occur: the weight of the stacks that hold one. */
#pragma once

#include "base/regex.h"
#include "query/results/calltree.h"

struct run_matches {
    bool *is_held;          /* by node: whether a match is there or nearer the root */
    struct keyed_id *nodes; /* in order: those that match and may have weight, as keys */
    uint32_t count;
};

struct row_search {
    const struct analysis *analysis;
    bool *is_match;     /* by row */
    size_t match_count; /* rows that occur in a stack */
    int64_t matched[SIDE_COUNT];
    struct run_matches *runs;
};

/* A pattern that has no capitals and does not start with ^ ignores case. */
struct regex *row_search_compile(const char *pattern, struct error *error);
/* Of the rows whose names match. NULL on failure. */
const struct row_search *row_search_new(const struct analysis *analysis, struct regex *regex,
                                        struct error *error);
const struct row_search *row_search_new_for_row(const struct analysis *analysis, uint32_t row);
void row_search_free(const struct row_search *search);

/* Whether the stacks that end at a node hold a match. */
bool row_search_holds(const struct row_search *search, size_t run, uint32_t node);
/* Whether a match may lie at or beyond the call. */
bool row_search_reaches(const struct row_search *search, const struct calltree *tree,
                        uint32_t call);
