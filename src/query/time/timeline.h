/* A profile's weight over time, in columns. */
#pragma once

#include "query/analysis.h"

#define NO_COLUMN UINT32_MAX

struct timeline {
    const struct analysis *analysis; /* borrowed */
    const struct filtered_run *filtered;
    size_t run; /* its place in the analysis */
    /* What a cumulative type had counted by the first snapshot. It is in no column, since it would
     * dwarf them. */
    int64_t counted_before;
    VECTOR(int64_t) edges_ns; /* one more than the columns; a column excludes its end */
    size_t count;
    int64_t step_ns; /* the length of a column; 0 if they are snapshots */
    /* By entry; NO_COLUMN for a reading that a later one replaces. NULL if it has only edges. */
    uint32_t *entry_columns;
};

/* The same question over all time, and with every reading of a gauge. It has the first run of each
 * side that has time, or one run if the sides are two ranges of it. NULL if none has time.
 * If the series is an overview, it serves only timelines of `most_columns`. */
const struct analysis *timeline_analyse(const struct analysis *analysis, size_t most_columns,
                                        struct error *error);
/* The run of a side that timeline_analyse takes, or NULL. */
const struct run *timeline_run_of(const struct run_set *run_set, enum side side);

/* Whether its columns can be any length of time: it is of no series and no gauge. */
bool timeline_is_continuous(const struct analysis *over_time);
/* All times are multiples of this. Columns finer than it would be a comb. */
uint64_t timeline_clock_step_ns(const struct samples *samples);
/* The least of 1, 2, 5, 10... or of the steps of a clock's face that is as long. */
uint64_t timeline_round_step_ns(uint64_t least_ns);

/* Borrows what timeline_analyse made. A column is a round length of time, or some snapshots of a
 * series, and as much in every run; a gauge has the last reading in each. Only the columns that
 * `range` touches are kept; at least one. */
const struct timeline *timeline_new(const struct analysis *over_time, size_t run,
                                    size_t most_columns, struct time_range range);
/* One column from the start to `end_ns`, to cut windows from. */
const struct timeline *timeline_new_undivided(const struct analysis *over_time, size_t run,
                                              int64_t end_ns);
void timeline_free(const struct timeline *timeline);

/* Some columns, counted from a run's start. */
struct time_window {
    uint64_t step_ns; /* 0 for the timeline's own columns */
    uint64_t first;
    size_t count;
};

/* Only the edges of those that the timeline reaches, which may be none. */
const struct timeline *timeline_new_window(const struct timeline *whole, struct time_window window);

/* The column that holds a time, or the nearest. */
size_t timeline_column_at(const struct timeline *timeline, int64_t time_ns);

/* A time as --since and --until take it, exactly. */
struct short_text timeline_bound_text(const struct indexed_profile *indexed, int64_t time_ns);
/* Where a column starts, counted from the start and with room to spare, so that it also suits
 * another run whose snapshots are a little earlier or later. */
struct short_text timeline_shared_bound_text(const struct timeline *timeline, size_t column);
/* Whether its labels are times of day, and not counted from the start. */
bool timeline_shows_dates(const struct timeline *timeline);
/* A time for reading on an axis. */
struct short_text timeline_label(const struct timeline *timeline, int64_t time_ns);
