/* One side's columns as stacked bars, with their legend, axes and marks. */
#pragma once

#include "ui/widgets/timeline/bands.h"
#include "ui/widgets/timeline/window.h"

/* What all that lies under the window's time axis is drawn with. */
struct scene {
    struct bands bands;
    const struct window *window;
    int gutter; /* the cells left of the columns */
    /* The rank of the growth that is drawn as BAND_MARKED; else SIZE_MAX. */
    size_t marked_growth;
};

/* A column as it is drawn. */
struct column scene_column(const struct scene *scene, size_t run, size_t index);
/* The columns that the question keeps, `end` excluded. The others are drawn faint. */
void scene_kept(const struct scene *scene, size_t run, size_t *first, size_t *end);
/* Guides at the cursor, or at the ends of the marked range, for columns to be drawn over. */
void scene_draw_guides(const struct scene *scene, struct area area);

/* Plots share their scales. Returns where the columns are; the time axis takes two rows below. */
struct area plot_draw(const struct scene *scene, size_t run, struct area area);
