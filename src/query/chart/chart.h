/* The samples of an analysis in order of time, thread by thread. It never changes once made.
 *
 * Calls are not stored, as there may be many for each sample. Each piece knows how many frames of
 * the piece before it go on, and calls.h finds a call's ends from that. */
#pragma once

#include "query/chart/lengths.h"
#include "query/chart/minima.h"
#include "query/chart/paths.h"
#include "query/chart/pieces.h"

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
