/* What the bands of the timeline look like and are called, and the legend that says so. */
#pragma once

#include "ui/widgets/timeline/plots.h"

struct bands {
    const struct session *session;
    const struct plots *plots;
    const char *marked_name; /* empty if nothing is marked */
};

bool bands_have_colour(const struct session *session);
struct style band_style(const struct bands *bands, size_t band);
/* A whole cell of it. Without colours, shades tell the bands apart. */
const char *band_fill(const struct bands *bands, size_t band);
/* The lower `eighths` of a cell, from 1 to 7. */
const char *band_block(long eighths);
size_t band_largest(const struct column *column);

/* Takes one row off the top, or up to `most_rows` if it needs them, and starts `indent` cells in.
 * It names the bands that `sums` has something in, with their shares of it if `has_shares`. */
void bands_draw_legend(const struct bands *bands, const struct column *sums, bool has_shares,
                       struct area *area, int indent, int most_rows);
