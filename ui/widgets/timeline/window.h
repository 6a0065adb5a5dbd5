/* The stretch of time on show, its columns, and the cursor and the marked range in it. */
#pragma once

#include "ui/widgets/timeline/plots.h"

/* One plot's part of the window. */
struct plot_columns {
    const struct timeline *timeline;
    struct column *columns;
};

/* A zeroed one shows everything. Times are those of the leading plot. They are kept rather than
 * columns, so that they hold still under a zoom and while data arrives. */
struct window {
    const struct plots *plots; /* borrowed */
    int width;                 /* in cells, which the columns share */

    uint64_t zoom_size; /* in nanoseconds, or the timeline's own columns; 0 for everything */
    int64_t zoom_since_ns;
    bool has_cursor, has_range;
    int64_t cursor_ns;
    struct time_range anchor, range; /* the range began as the anchor, and ends at the cursor */

    struct time_window cut;
    struct plot_columns of_runs[SIDE_COUNT];
    const struct timeline *lead; /* of one of those */
};

/* Divides it among `width` cells, and sums its columns. */
void window_fit(struct window *window, const struct plots *plots, int width);
void window_release(struct window *window);

/* The first cell of a column, counted from the plot's left; `count` gives the width. */
int window_x_of(const struct window *window, size_t column);
/* The nearest. */
size_t window_column_at(const struct window *window, int x);
/* The columns of a plot that a range touches; false if there are none. */
bool window_columns_of(const struct timeline *timeline, struct time_range range, size_t *first,
                       size_t *last);

/* Until it is moved, the cursor is on a gauge's latest column, or else the tallest. */
size_t window_cursor(const struct window *window);
/* The marked range, or else the cursor's column. */
struct time_range window_chosen(const struct window *window);
/* The same in another plot; empty if that has ended by then. */
struct time_range window_chosen_in(const struct window *window, size_t run);
/* Sets the query's times to it. */
void window_set_times(const struct window *window, struct query *query);

/* The window follows the cursor. */
void window_move_cursor(struct window *window, int64_t columns);
void window_put_cursor(struct window *window, size_t column);
void window_go_to_end(struct window *window, bool is_last);
void window_start_range(struct window *window);

/* Halves or doubles the time on show, about a column. False at the limit. */
bool window_zoom(struct window *window, bool inwards, size_t column);
/* Brings the marked range to the middle. */
void window_centre_range(struct window *window);
void window_unzoom(struct window *window);
void window_pan(struct window *window, int64_t columns);
