/* A window of time as columns of a terminal. What is asked here costs what is visible. */
#pragma once

#include "query/chart/calls.h"

struct scale_of_time {
    struct interval window; /* not empty */
    int columns;
};

/* Where a column begins. */
int64_t column_time(struct scale_of_time scale, int x);
/* In columns from the left edge; outside the window, beyond the edges. */
double column_of_time(struct scale_of_time scale, int64_t time_ns);

/* The pieces of a track that reach into one column. */
struct column_pieces {
    uint32_t first, end;
    uint32_t face; /* if there are any, one that is in whichever calls fill most of the column */
};

/* Fills one for each column. */
void columns_find_pieces(const struct chart *chart, const struct track *track,
                         struct scale_of_time scale, struct column_pieces *columns);

struct timed_bar {
    struct timed_call call;
    int x, width;
    bool is_narrow; /* it stands for calls like this one, each too short to be drawn */
};
typedef VECTOR(struct timed_bar) timed_bars;

/* The bars of the calls that have more than `top` frames, and no more than `top + rows`. */
timed_bars columns_find_bars(const struct chart *chart, struct scale_of_time scale,
                             const struct column_pieces *columns, uint32_t top, uint32_t rows);

struct tick {
    int x;
    struct short_text label;
};
typedef VECTOR(struct tick) tick_vector;

/* At round times, and far enough apart for their labels. */
tick_vector columns_find_ticks(struct scale_of_time scale);
/* With the digits that it takes to tell times apart that differ by `step_ns`. */
struct short_text moment_format(int64_t time_ns, int64_t step_ns);
/* Appends "2.81s to 3.34s". */
void interval_add_text(struct interval interval, struct buffer *out);
