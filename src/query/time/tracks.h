/* Samples in order of time, under a tree of summaries, so that summing them into columns costs what
 * the columns do and not what the samples do. */
#pragma once

#include "query/filtered_run.h"

/* The layers of a stacked column, from the bottom: what is marked, some named ones, and all else.
 */
enum { BAND_MARKED, NAMED_BANDS = 6, BAND_OTHER, BAND_COUNT, NO_BAND = BAND_COUNT };

/* Sums of absolute values. */
struct column {
    double bands[BAND_COUNT];
};

double column_total(const struct column *column);
void column_add(struct column *sum, const struct column *column);

enum { MOST_TRACK_LEVELS = 8 };

/* A run's timed entries, divided into tracks: one for each thread, say. Borrows the run. */
struct tracks {
    const struct filtered_run *filtered;
    double ns_per_value; /* a sample lasts its value times this; 0 if samples are instants */
    size_t count;
    uint32_t *entries; /* track by track, and in each by time, or nearly */
    uint32_t *starts;  /* in `entries`, by track; one more than `count` */
    double *sizes;     /* by track */

    /* A summary covers a fixed number of entries, or of summaries in the level below. */
    size_t level_count, level_starts[MOST_TRACK_LEVELS + 1];
    struct time_range *extents; /* by summary */
};

/* One track of all the entries. */
struct tracks tracks_new(const struct filtered_run *filtered, double ns_per_value);
/* Divides such a track into `count`; `of_labels` gives the track of each label set. */
struct tracks tracks_divide(const struct tracks *whole, const uint32_t *of_labels, size_t count);
void tracks_release(struct tracks *tracks);
/* From the first start to the last end; empty if there are no entries. */
struct time_range tracks_extent(const struct tracks *tracks);

/* Calls `visit` with the part of each sample that lies in the range. Unless `spreads`, that is all
 * of those that start in it. False if it gave up after `most` samples. */
bool tracks_visit(const struct tracks *tracks, size_t track, struct time_range range, bool spreads,
                  size_t most, void (*visit)(void *context, uint32_t entry, double size),
                  void *context);

/* The summaries' sums under one stacking. Borrows the tracks and the bands. */
struct track_sums {
    const struct tracks *tracks;
    const uint8_t *bands; /* by entry */
    struct column *sums;  /* by summary */
};

struct track_sums track_sums_new(const struct tracks *tracks, const uint8_t *bands);
void track_sums_release(struct track_sums *sums);

/* Sets `count` columns, which have one edge more. If `spreads`, a sample is shared among the
 * columns that it lasts through; else it is in the one where it starts. */
void track_sums_fill(const struct track_sums *sums, size_t track, const int64_t *edges_ns,
                     size_t count, bool spreads, struct column *columns);
struct column track_sums_in(const struct track_sums *sums, size_t track, struct time_range range,
                            bool spreads);
