/* A timeline's columns as stacked bars. */
#pragma once

#include "query/time/timeline.h"
#include "ui/state/view.h"

enum { CHART_AXIS_WIDTH = 9 };
enum { CHART_GROUPS = 5, CHART_MARKED = 0, CHART_OTHER = CHART_GROUPS + 1, CHART_PARTS };

/* The parts of a column, from the bottom: what is marked, the largest groups, and all else. */
struct chart_column {
    int64_t parts[CHART_PARTS];
    int64_t total;
};

/* What takes a pass over the samples. Borrows the timeline. */
struct chart_data {
    const struct timeline *timeline;
    group_totals groups;
    struct chart_column *plain;
    struct chart_column *marked; /* with the stacks that hold one row apart; may be NULL */
};

/* `marked_row` is INTERN_NONE for none. */
struct chart_data chart_data_new(const struct timeline *timeline, uint32_t marked_row);
void chart_data_release(struct chart_data *data);

struct chart {
    const struct chart_data *data;
    struct chart_column *columns;
    int64_t tallest;
    size_t slots;     /* the columns that its width is divided among */
    struct area plot; /* where the columns were last drawn */
    int column_width;
};

/* `marked`, by column, is drawn at the bottom if it is given; else what the data has marked. */
void chart_build(struct chart *chart, const struct chart_data *data, const int64_t *marked);
/* Makes two built charts comparable by eye. */
void chart_share_scales(struct chart *one, struct chart *other);
void chart_release(struct chart *chart);

/* With its axes. Columns outside `first` to `last` are faint. */
void chart_draw(struct chart *chart, const struct session *session, struct area area, size_t first,
                size_t last);
void chart_draw_legend(const struct chart *chart, const struct session *session, struct area *row,
                       struct span marked_name);
