/* Chooses a filtered run's entries, puts them in segments and sums them, on all threads. */
#pragma once

#include "query/filtered_run.h"

/* A table that is NULL rejects nothing and divides nothing. */
struct entry_tests {
    const uint8_t *states;       /* by node */
    const bool *set_passes;      /* by label set */
    const bool *in_time;         /* by sample */
    const uint32_t *groups;      /* by label set */
    uint32_t group_count;        /* above all of those */
    const uint64_t *cut_samples; /* a bit set */
};

/* Keeps the entries that pass, and makes the segments anew. */
void entries_arrange(struct filtered_run *filtered, struct entry_tests tests);
void entries_sum(struct filtered_run *filtered);
