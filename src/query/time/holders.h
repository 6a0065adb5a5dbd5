/* Who holds what a stack weighs. A leak ends in a parked goroutine or a growing slice whoever
 * caused it, so the innermost frame says little. */
#pragma once

#include "query/filtered_run.h"

/* Rows; ROW_ALL where there is none. */
struct holder {
    /* The innermost of the user's own functions. Failing that, the innermost in the package that
     * the stack's library code starts in; failing that, the innermost that does not just park. */
    uint32_t row;
    uint32_t through; /* what that calls */
    uint32_t leaf;
};

/* By node, for the caller to free. */
struct holder *holders_new(const struct filtered_run *filtered, const struct rows *rows);
