/* What a chart is made of. */
#pragma once

#include "query/time/threads.h"

/* Counted from the profile's start; the end is excluded. */
struct interval {
    int64_t start_ns, end_ns;
};

static inline int64_t interval_length(struct interval interval) {
    return interval.end_ns - interval.start_ns;
}

/* One sample. The pieces of a thread do not overlap. */
struct piece {
    struct interval time;
    uint32_t path;
    bool begins_call; /* of its innermost frame, by the producer's word */
};

/* A thread that has pieces. */
struct track {
    const struct thread *thread;
    uint32_t first, end; /* its pieces */
    int64_t busy_ns;
    uint32_t depth;       /* of its deepest stack */
    uint32_t usual_depth; /* that few of its stacks exceed */
    uint32_t trunk;       /* the longest path that nearly all of its stacks start with */
};
