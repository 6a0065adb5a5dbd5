/* The timeline's axes, with round ticks. */
#pragma once

#include "ui/widgets/timeline/window.h"

/* An amount over a length of time, as its type is best read: "1.5 cores", "3 threads", "12MB/s". */
struct short_text rate_format(const struct analysis *analysis, double amount, double length_ns);

/* Continuous time has rates; a series or a gauge has each column's own value. */
struct value_axis {
    const struct analysis *analysis;
    double length_ns; /* of a column; 0 if values are no rates */
    double per_row;   /* of a column's amount */
    int rows_per_tick;
};

/* Has room for `tallest` in so many rows. */
struct value_axis value_axis_for(const struct window *window, double tallest, int rows);
/* A label is in the row whose top it measures. */
void value_axis_draw(const struct value_axis *axis, const struct session *session,
                     struct area area);

/* Two rows: a rule with ticks, and their times. */
void time_axis_draw(const struct window *window, const struct timeline *timeline,
                    const struct session *session, struct area area);
