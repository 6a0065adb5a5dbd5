/* A grid of cells that everything is drawn into. Drawing is clipped, and text is made safe here,
 * so no view can write outside its area or send a control to the terminal. */
#pragma once

#include "base/buffer.h"
#include "ui/screen/style.h"

enum { CELL_MARKS = 2 };

struct cell {
    uint32_t character; /* 0 in the second half of a wide one */
    uint32_t marks[CELL_MARKS];
    struct style style;
};

/* A zeroed canvas has no cells. */
struct canvas {
    struct cell *cells;
    int width, height;
    bool is_ascii;      /* the terminal is not UTF-8 */
    bool lacks_eighths; /* its font has whole and half blocks only */
};

/* A rectangle of a canvas. Coordinates given with one are relative to it. */
struct area {
    struct canvas *canvas;
    int x, y, width, height;
};

/* Blanks it too. */
void canvas_reset(struct canvas *canvas, int width, int height, struct style style);
void canvas_release(struct canvas *canvas);
/* Appends the text of every row, without trailing spaces. */
void canvas_add_text(const struct canvas *canvas, struct buffer *out);
void cell_add_text(const struct cell *cell, struct buffer *out);

struct area area_of(struct canvas *canvas);
/* The part of a rectangle that lies inside `area`; it keeps its top left corner. */
struct area area_part(struct area area, int x, int y, int width, int height);
struct area area_row(struct area area, int y);

static inline bool area_is_empty(struct area area) {
    return !area.width || !area.height;
}

/* Of a cell of the canvas. */
static inline bool area_holds(struct area area, int x, int y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/* Each cuts a piece off the area and returns it. */
struct area area_take_top(struct area *area, int height);
struct area area_take_bottom(struct area *area, int height);
struct area area_take_left(struct area *area, int width);
struct area area_take_right(struct area *area, int width);

/* Text is drawn over the style that is there, so a row's background shows through. */
void area_fill(struct area area, struct style style);
/* Leaves nothing of what was there. */
void area_clear(struct area area, struct style style);
void area_repeat(struct area area, const char *character, struct style style);
/* Each writes on the first row, ends in "…" what does not fit, and takes the columns used off the
 * left of the area. */
void area_write(struct area *area, struct style style, struct span text);
__attribute__((format(printf, 3, 4))) void area_printf(struct area *area, struct style style,
                                                       const char *format, ...);
/* Keeps the end of what does not fit instead. */
void area_write_tail(struct area *area, struct style style, struct span text);
/* Takes `width` columns off the left, and writes at their right end. */
void area_write_column(struct area *area, int width, struct style style, const char *text);

/* Wraps at spaces where it can. Returns the rows that the text needs, which may be more than fit.
 */
int area_write_wrapped(struct area area, struct style style, struct span text);
/* A bar that fills `share` of the area's width, to an eighth of a column. */
void area_draw_bar(struct area area, double share, struct style style);
/* The same as a line, to half a column, which stays apart from those above and below it. */
void area_draw_line(struct area area, double share, struct style style);
/* The last cell of a filled bar: so many eighths of it in `ink`, or in ASCII a stroke on `fill`. */
void area_draw_edge(struct area cell, int eighths, struct style ink, struct style fill);

/* The columns of text, capped to suit an int. */
int columns_of(struct span text);
