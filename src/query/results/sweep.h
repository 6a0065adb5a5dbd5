/* Sums segments by row, visiting every node that they reach without branching, on all threads. */
#pragma once

#include "query/filtered_run.h"

struct sweep_tally {
    int64_t self, total;
    uint32_t outermost_end; /* of the last call that was not within another of its row */
    uint32_t inlining;      /* as in totals.h; 0 if no segment reaches the row */
};

/* By row, for the caller to free. */
struct sweep_tally *sweep_new(const struct filtered_run *filtered, const struct segment *segments,
                              size_t segment_count, uint32_t row_count);
