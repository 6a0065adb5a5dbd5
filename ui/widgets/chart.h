/* A timeline's columns as stacked bars. */
#pragma once

#include "ui/state/view.h"

enum { CHART_GROUPS = 5, CHART_MARKED = 0, CHART_OTHER = CHART_GROUPS + 1, CHART_PARTS };

/* The parts of a column, from the bottom: what is marked, the largest groups, and all else. */
struct chart_column {
    int64_t parts[CHART_PARTS];
    int64_t total;
};

struct chart {
    const struct timeline *timeline;
    struct chart_column *columns;
    int64_t tallest;
    group_totals groups;
    struct area plot; /* where the columns were last drawn */
    int column_width;
};

/* `marked`, by column, is drawn at the bottom if it is given; else the stacks that hold
 * `marked_row` are, unless that is ROW_ALL. */
void chart_build(struct chart *chart, const struct timeline *timeline, uint32_t marked_row,
                 const int64_t *marked);
void chart_release(struct chart *chart);

/* With its axes. Columns outside `first` to `last` are faint. */
void chart_draw(struct chart *chart, const struct session *session, struct area area, size_t first,
                size_t last);
void chart_draw_legend(const struct chart *chart, const struct session *session, struct area row,
                       struct span marked_name);
