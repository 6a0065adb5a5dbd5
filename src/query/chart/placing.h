/* Gives the samples of a thread their places in time. */
#pragma once

#include "query/chart/chart.h"

/* Both take pieces in order of time, each ending where its own length says. */

/* The usual time between neighbouring samples of a thread. */
int64_t placing_guess_period(const struct chart *chart);
/* Makes the track's pieces follow one another. `values` is by piece, and is reordered with them.
 * Returns how many it shortened. */
size_t placing_arrange(const struct chart *chart, const struct track *track, struct piece *pieces,
                       int64_t *values);
