/* The calls that match a search, the largest first, found as they are asked for. Calls beyond a
 * match are not counted. */
#pragma once

#include "query/results/row_search.h"

/* Start with {.search, .tree}, which are borrowed. */
struct matching_calls {
    const struct row_search *search;
    struct calltree *tree;
    id_vector found;
    id_vector frontier;     /* a heap of calls yet to be looked at */
    bool has_left_some_out; /* that lie too deep in an inverted tree */
};

/* NO_CALL if there are not that many. */
uint32_t matching_calls_get(struct matching_calls *calls, size_t index);
void matching_calls_release(struct matching_calls *calls);

/* The largest call of one row, or NO_CALL. */
uint32_t largest_call_of_row(struct calltree *tree, uint32_t row);
