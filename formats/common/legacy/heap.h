/* Heap profiles as text, in the form that Go, gperftools and jemalloc share. */
#pragma once

#include "formats/common/legacy/rows.h"

#define HEAP_HEADER_EXAMPLE "heap profile: 1: 64 [2: 128] @ heapprofile"

enum { HEAP_LIVE_OBJECTS, HEAP_LIVE_BYTES, HEAP_ALL_OBJECTS, HEAP_ALL_BYTES, HEAP_NUMBERS };

/* "1: 64 [2: 128]", as sampled. */
struct heap_counts {
    int64_t numbers[HEAP_NUMBERS];
};

struct heap {
    struct reader *reader;
    int64_t rate; /* mean bytes between samples; at most 1 if every allocation is there */
    bool has_allocations;
};

enum row_status heap_take_counts(struct span *rest, struct heap_counts *counts,
                                 struct error *error);

/* Adds the sample types that a profile with these totals has. */
struct heap heap_begin(struct reader *reader, const struct heap_counts *totals, int64_t rate);
/* Estimates the true values from sampled ones. False on overflow. */
bool heap_estimate(const struct heap *heap, const struct heap_counts *counts,
                   struct row_values *row);

/* What follows the '@' of "heap profile: ... @ heap/1048576"; empty for any other line. */
struct span heap_kind(struct span first_line);
/* Reads the profile that starts with this line. */
bool heap_read(struct reader *reader, struct span first_line);
