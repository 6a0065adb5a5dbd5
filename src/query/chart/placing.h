/* Gives the samples of a thread their places in time. */
#pragma once

#include "query/chart/lengths.h"
#include "query/chart/paths.h"
#include "query/chart/pieces.h"

/* Both take pieces in order of time, each ending where its own length says. */

/* The usual time between neighbouring samples of a thread. */
int64_t placing_guess_period(const struct track *tracks, size_t track_count,
                             const struct piece *pieces, size_t piece_count);
/* Makes the track's pieces follow one another. `values` is by piece, and is reordered with them.
 * Returns how many it shortened. */
size_t placing_arrange(const struct chart_path *paths, const struct sample_lengths *lengths,
                       const struct track *track, struct piece *pieces, int64_t *values);
