/* What each function of a filtered run spent itself, and what the user's own spent in other code.
 * The entries are charged in slices, on all threads. */
#pragma once

#include "query/filtered_run.h"

/* Of some entries, and which of them is the first of the heaviest. */
struct charge {
    int64_t total, size, heaviest;
    uint32_t segment, entry;
};

struct row_charges {
    struct charge self, outside;
    int64_t outside_by_origin[ORIGIN_COUNT];
};

/* What one function spent in one callee, over a stretch of entries. */
struct exit {
    uint32_t row, callee;
    int64_t size;
};
typedef VECTOR(struct exit) exit_vector;

/* By row, for the caller to free. `origins` are by row too: ORIGIN_COUNT for what is no function.
 * Appends to `exits`. */
struct row_charges *charges_new(const struct filtered_run *filtered, const uint8_t *origins,
                                uint32_t row_count, exit_vector *exits);
