/* Samples that wait for the nodes of their stacks, which are found many at a time on all threads.
 */
#pragma once

#include "base/paths/plan.h"
#include "formats/perf/samples.h"
#include "formats/reader.h"

struct pending_sample {
    struct perf_sample sample;
    uint64_t line_number;
    size_t first_frame, depth;
};

/* Start with the first two. */
struct perf_pending {
    struct reader *reader;
    struct perf_samples *samples;
    VECTOR(struct pending_sample) waiting;
    id_vector frames;
    VECTOR(struct pending_part *) parts;
};

/* Returns where the caller is to write its frames, root first. */
uint32_t *perf_pending_add(struct perf_pending *pending, struct perf_sample sample, size_t depth);
/* Adds them all to the profile, in order. */
bool perf_pending_flush(struct perf_pending *pending);
void perf_pending_release(struct perf_pending *pending);
