/* A chart on screen: a time axis, and a strip of rows for each thread that fits. */
#pragma once

#include "ui/widgets/chart/bars.h"

struct strip {
    uint32_t track;
    uint32_t top;     /* frames that are scrolled off above it */
    struct area area; /* its title, then its calls */
};

/* Start zeroed. */
struct strips {
    VECTOR(struct strip) shown; /* as last drawn */
    uint32_t first_track;
};

/* The rows that would show everything, up to `most`. */
int strips_wanted_rows(const struct chart *chart, int most);
void strips_draw(struct strips *strips, const struct chart_scene *scene, struct area area);
/* The call that is drawn at a cell of the canvas; on a title or a gap, the nearest of the thread.
 * False outside the strips. */
bool strips_call_at(const struct strips *strips, const struct chart_scene *scene, int x, int y,
                    struct chart_cursor *found);
