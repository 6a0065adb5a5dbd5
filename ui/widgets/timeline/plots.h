/* What the timeline is drawn from: a plot for each side that has time. */
#pragma once

#include "query/time/growth.h"
#include "query/time/stacking.h"
#include "ui/state/view.h"

/* Left of the plots, where there are no lanes to name. */
enum { VALUE_AXIS_WIDTH = 9 };

struct plot_data {
    const struct activity *activity;         /* the memo's */
    const struct timeline *whole;            /* undivided if time is continuous */
    struct track_sums sums[LANE_KIND_COUNT]; /* if it is */
    struct column *columns;                  /* of `whole`, if it is not */
    /* The same rows for each plot; NULL unless the last is of a series or a gauge. */
    const struct growths *growths;
};

struct plots {
    /* What is wanted. A label that is not there gives way to functions. */
    struct stack_choice choice;
    char *marked_function; /* may be NULL */

    struct plot_data of_runs[SIDE_COUNT];
    size_t count; /* 0, with `failure`, if no profile has time */
    struct error failure;
    bool is_continuous, has_marked;
    struct stacking stacking;
    struct intern_table label_keys;
};

void plots_prepare(struct plots *plots, const struct view_input *input);
void plots_release(struct plots *plots);

/* As track_sums_in. Where time is not continuous, it is of the columns that start in the range. */
struct column plot_sum_in(const struct plot_data *data, struct lane lane, struct time_range range,
                          bool spreads);

static inline const struct plot_data *plots_last(const struct plots *plots) {
    return &plots->of_runs[plots->count ? plots->count - 1 : 0];
}

/* The longest, which the cursor moves in. */
const struct plot_data *plots_lead(const struct plots *plots);
/* The choice that follows theirs. It borrows its key. */
struct stack_choice plots_next_choice(const struct plots *plots);
