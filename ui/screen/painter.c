#include "ui/screen/painter.h"

#include "base/memory.h"
#include "ui/screen/libcurses.h"

static const char *capability(const char *name) {
    const char *text = libcurses()->tigetstr(name);
    return (intptr_t)text == -1 ? NULL : text;
}

/* Delays such as $<5> are for hardware that needed padding. */
static void add_sequence(struct buffer *out, const char *sequence) {
    for (struct span rest = span_of(sequence ? sequence : ""); rest.length;) {
        const size_t delay = span_find_text(rest, "$<");
        buffer_add(out, span_head(rest, delay));
        rest = span_from(rest, delay);
        span_take_until(&rest, '>');
    }
}

void painter_add_capability(struct buffer *out, const char *name) {
    add_sequence(out, capability(name));
}

unsigned painter_detect_colours(void) {
    const char *no_colour = getenv("NO_COLOR");
    const char *claim = getenv("COLORTERM");
    const int count =
        capability("setaf") && capability("setab") ? libcurses()->tigetnum("colors") : 0;
    if ((no_colour && *no_colour) || count < 8)
        return 0;
    if (count >= TRUE_COLOURS ||
        (claim && (strcmp(claim, "truecolor") == 0 || strcmp(claim, "24bit") == 0)))
        return TRUE_COLOURS;
    return count >= 256 ? 256 : count >= 16 ? 16 : 8;
}

static void add_colour(const struct painter *painter, uint32_t colour, bool is_background,
                       struct buffer *out) {
    if (!colour || !painter->colours)
        return;
    if (painter->colours < TRUE_COLOURS)
        add_sequence(out, libcurses()->tiparm(capability(is_background ? "setab" : "setaf"),
                                              (int)colour_reduce(colour, painter->colours)));
    else if (colour & COLOUR_RGB)
        buffer_printf(out, "\033[%d;2;%u;%u;%um", is_background ? 48 : 38, colour >> 16 & 0xff,
                      colour >> 8 & 0xff, colour & 0xff);
    else
        buffer_printf(out, "\033[%d;5;%um", is_background ? 48 : 38, colour & 0xff);
}

static void add_style(const struct painter *painter, struct style style, struct buffer *out) {
    static const char *const attribute_names[] = {"bold", "dim", "smul", "rev", "sitm"};
    /* Among so few colours, grey text would become black or white, and vanish on one of them. */
    if (painter->colours && painter->colours < 16 && style.foreground & COLOUR_RGB &&
        !style.background && colour_reduce(style.foreground, 8) % 7 == 0)
        style = (struct style){.attributes = style.attributes | ATTRIBUTE_DIM};
    painter_add_capability(out, "sgr0");
    for (size_t i = 0; i < COUNT_OF(attribute_names); i++)
        if (style.attributes & 1U << i)
            painter_add_capability(out, attribute_names[i]);
    add_colour(painter, style.foreground, false, out);
    add_colour(painter, style.background, true, out);
}

/* Of sixteen colours, those with green in them are light, and only black can be read on them. Bold
 * would make it grey. */
static struct style legible_style(const struct painter *painter, const struct cell *cell) {
    enum { GREEN = 2, FIRST_SHAPE = 0x2500, LAST_SHAPE = 0x25ff };
    struct style style = cell->style;
    if (painter->colours && painter->colours <= 16 &&
        style.foreground & style.background & COLOUR_RGB &&
        colour_reduce(style.background, painter->colours) & GREEN &&
        (cell->character < FIRST_SHAPE || cell->character > LAST_SHAPE))
        style = (struct style){COLOUR_INDEXED, style.background,
                               style.attributes & ~(uint32_t)ATTRIBUTE_BOLD};
    return style;
}

/* A row is painted whole: terminals differ on the width of some characters, and so the damage
 * cannot outlast the row's next change. */
static void paint_row(const struct painter *painter, const struct cell *cells, int width, int y,
                      struct buffer *out) {
    bool must_move = true;
    struct style last = {0};
    for (int x = 0; x < width; x++) {
        if (!cells[x].character)
            continue;
        if (must_move)
            add_sequence(out, libcurses()->tiparm(capability("cup"), y, x));
        const struct style style = legible_style(painter, &cells[x]);
        if (!x || memcmp(&style, &last, sizeof style) != 0)
            add_style(painter, style, out);
        last = style;
        cell_add_text(&cells[x], out);
        must_move = cells[x].marks[0] || cells[x].character > 0x25ff;
    }
}

void painter_paint(struct painter *painter, const struct canvas *canvas, struct buffer *out) {
    const bool is_afresh =
        painter->shown.width != canvas->width || painter->shown.height != canvas->height;
    if (is_afresh)
        canvas_reset(&painter->shown, canvas->width, canvas->height, (struct style){0});
    const bool last_cell_scrolls =
        libcurses()->tigetflag("am") > 0 && libcurses()->tigetflag("xenl") <= 0;
    const size_t row_bytes = (size_t)canvas->width * sizeof(struct cell);
    for (int y = 0; y < canvas->height; y++) {
        const struct cell *row = &canvas->cells[y * canvas->width];
        struct cell *shown = &painter->shown.cells[y * canvas->width];
        if (!is_afresh && memcmp(row, shown, row_bytes) == 0)
            continue;
        paint_row(painter, row, canvas->width - (last_cell_scrolls && y == canvas->height - 1), y,
                  out);
        memcpy(shown, row, row_bytes);
    }
    if (out->length)
        painter_add_capability(out, "sgr0");
}
