/* The calls of one thread of a chart, as bars. */
#pragma once

#include "ui/widgets/chart/cursor.h"
#include "ui/widgets/chart/viewport.h"
#include "ui/widgets/flame/colours.h"

struct chart_scene {
    const struct session *session;
    const struct chart *chart;
    const package_shares *packages;
    const struct viewport *viewport;
    struct chart_cursor cursor;
};

/* The first row has the calls of `top` + 1 frames. */
void chart_bars_draw(const struct chart_scene *scene, uint32_t track, uint32_t top,
                     struct area area);
