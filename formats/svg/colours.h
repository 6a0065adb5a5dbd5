/* The colours of bars, as 0xRRGGBB. Dark text is readable on all of them. */
#pragma once

#include "query/compare/noise.h"

enum { COLOUR_NEUTRAL = 0xe3e5e8 };

/* One hue for each package or binary, in a shade that depends on the name. */
uint32_t colour_of_row(const struct row *row);

/* Red for growth and blue for shrinkage, by `strength` from -1 (gone) to 1 (new). */
uint32_t colour_of_strength(double strength);
/* The same, but neutral within noise. */
uint32_t colour_of_change(const struct change *change);
