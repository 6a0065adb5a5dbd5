/* A profile's weight over time, in columns. */
#pragma once

#include "query/analysis.h"

#define NO_COLUMN UINT32_MAX

struct timeline {
    struct analysis *analysis; /* over all time, with every reading of a gauge */
    const struct filtered_run *filtered;
    VECTOR(int64_t) edges_ns; /* one more than the columns; a column excludes its end */
    size_t count;
    uint32_t *entry_columns; /* by entry; NO_COLUMN for a reading that a later one replaces */
};

/* Of the run set's first profile, ignoring the query's times. A column is a round length of time,
 * or some snapshots of a series; a gauge has the last reading in each. NULL if it has no time. */
struct timeline *timeline_new(const struct run_set *run_set, const struct query *query,
                              size_t most_columns, struct error *error);
void timeline_free(struct timeline *timeline);

/* Keeps only the columns that a range touches; at least one. */
void timeline_narrow(struct timeline *timeline, struct time_range range);

/* The column that holds a time, or the nearest. */
size_t timeline_column_at(const struct timeline *timeline, int64_t time_ns);

/* A time as --since and --until take it, exactly. */
struct short_text timeline_bound_text(const struct indexed_profile *indexed, int64_t time_ns);
/* A time for reading on an axis. */
struct short_text timeline_label(const struct timeline *timeline, int64_t time_ns);
