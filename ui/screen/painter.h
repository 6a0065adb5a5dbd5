/* Turns the change from one canvas to the next into terminfo sequences. Curses' own refresh is not
 * used, because it has true colour only under the rare *-direct terminal types. */
#pragma once

#include "ui/screen/canvas.h"

enum { TRUE_COLOURS = 1 << 24 };

struct painter {
    unsigned colours;    /* 0, 8, 16, 256 or TRUE_COLOURS */
    struct canvas shown; /* release it to have everything painted afresh */
};

/* These need terminfo to be set up. */
unsigned painter_detect_colours(void);
void painter_paint(struct painter *painter, const struct canvas *canvas, struct buffer *out);
/* Appends a capability without parameters, if the terminal has it. */
void painter_add_capability(struct buffer *out, const char *name);
