/* The stretch of a chart's time that is on show. */
#pragma once

#include "query/chart/chart.h"

/* Start zeroed. Times are kept across charts, so a filter or new data leaves a zoom where it is. */
struct viewport {
    struct interval whole, shown;
    VECTOR(struct interval) earlier; /* before each zoom to a call */
};

void viewport_fit(struct viewport *viewport, struct interval whole);
void viewport_release(struct viewport *viewport);
bool viewport_is_zoomed(const struct viewport *viewport);

/* Shows so much time, with `about_ns` staying where it is. False if that changes nothing. */
bool viewport_scale(struct viewport *viewport, int64_t length_ns, int64_t about_ns);
void viewport_pan(struct viewport *viewport, int64_t by_ns);
/* Shows a time with a margin, and no less than `least_ns`. False if it does so already. */
bool viewport_zoom_to(struct viewport *viewport, struct interval time, int64_t least_ns);
/* Undoes the last such zoom, or else shows everything. False if it does so already. */
bool viewport_go_back(struct viewport *viewport);
/* Pans to a time of which nothing is on show. */
void viewport_reveal(struct viewport *viewport, struct interval time);
/* The middle of as much of a time as is on show; if none is, of the viewport. */
int64_t viewport_middle_of(const struct viewport *viewport, struct interval time);
