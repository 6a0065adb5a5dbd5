/* The samples of an analysis in order of time, thread by thread. It never changes once made.
 *
 * Calls are not stored, as there may be many for each sample. Each piece knows how many frames of
 * the piece before it go on, and calls.h finds a call's ends from that. */
#pragma once

#include "query/chart/lengths.h"
#include "query/chart/minima.h"
#include "query/chart/paths.h"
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

#define NO_TRACK UINT32_MAX

struct chart {
    const struct analysis *analysis;
    struct threads threads;
    VECTOR(struct track) tracks; /* the busiest first */
    struct chart_path *paths;
    VECTOR(struct piece) pieces;
    int64_t *sums; /* of the values of the first 0, 1, 2... pieces */
    /* By piece, and 0 after the last: how many frames go on from the piece before it. */
    struct minima shared;
    struct interval time; /* all that it covers; never empty */

    struct sample_lengths lengths;
    int64_t guessed_ns; /* the length of samples that have none; 0 if all have one */
    size_t untimed;     /* samples that are left out */
    size_t shortened;   /* samples of exact length that ran into the next of their thread */
};

enum chart_edges {
    CHART_CUT_TO_RANGE,  /* it shows what went on within the query's range of time */
    CHART_WHOLE_SAMPLES, /* it has the samples that the analysis counts, wherever they end */
};

/* Whether its samples have an order of time. */
bool chart_check_order(const struct analysis *analysis, struct error *error);
/* Borrows the analysis. Of a comparison it takes the last run. NULL, with the reason, if the
 * samples have no order of time or the task is cancelled. */
const struct chart *chart_new(const struct analysis *analysis, enum chart_edges edges,
                              struct error *error);
void chart_free(const struct chart *chart);

/* NO_TRACK if no thread of that name, which may be NULL, has pieces. */
uint32_t chart_find_track(const struct chart *chart, const char *name);
/* The first piece among `first` to `end` of one track that ends after the time; else `end`. */
uint32_t chart_seek(const struct chart *chart, uint32_t first, uint32_t end, int64_t time_ns);

/* Appends what a reader of the chart should know of it, if anything, in parts between "; ". */
void chart_add_caveats(const struct chart *chart, struct buffer *out);
