/* Jumps as arrows in a gutter beside the instructions. */
#pragma once

#include "query/asm/outline.h"

enum { MOST_LANES = 7 };

/* Short jumps take the inner lanes, and those to one target share one. A jump for which no lane is
 * left only shows its direction. */
void arrows_lay(struct outline *outline, unsigned most_lanes);

struct arrow_cell {
    const char *glyph; /* one column wide */
    bool is_lit;
};

/* The same for every line. */
unsigned arrows_width(const struct outline *outline);
/* One column of a line's gutter, from the left. The jump of line `lit` is drawn over the others,
 * and has a lane even if it had none; it may be NO_LINE. */
struct arrow_cell arrows_cell(const struct outline *outline, size_t line, unsigned column,
                              size_t lit, bool is_ascii);
