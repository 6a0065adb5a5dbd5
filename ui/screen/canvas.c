#include "ui/screen/canvas.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdarg.h>

enum { ELLIPSIS = 0x2026, FULL_BLOCK = 0x2588, LONGEST_TEXT = 1 << 16 };

void canvas_reset(struct canvas *canvas, int width, int height, struct style style) {
    const size_t count = (size_t)width * (size_t)height;
    canvas->cells = reallocate(canvas->cells, count, sizeof *canvas->cells);
    canvas->width = width;
    canvas->height = height;
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (struct cell){.character = ' ', .style = style};
}

void canvas_release(struct canvas *canvas) {
    free(canvas->cells);
    *canvas = (struct canvas){0};
}

void cell_add_text(const struct cell *cell, struct buffer *out) {
    if (cell->character)
        text_add_character(out, cell->character);
    for (size_t i = 0; i < CELL_MARKS && cell->marks[i]; i++)
        text_add_character(out, cell->marks[i]);
}

void canvas_add_text(const struct canvas *canvas, struct buffer *out) {
    for (int y = 0; y < canvas->height; y++) {
        const struct cell *row = &canvas->cells[y * canvas->width];
        int end = canvas->width;
        while (end && row[end - 1].character == ' ')
            end--;
        for (int x = 0; x < end; x++)
            cell_add_text(&row[x], out);
        buffer_add_byte(out, '\n');
    }
}

struct area area_of(struct canvas *canvas) {
    return (struct area){canvas, 0, 0, canvas->width, canvas->height};
}

struct area area_part(struct area area, int x, int y, int width, int height) {
    const bool is_inside = x >= 0 && y >= 0;
    return (struct area){area.canvas, area.x + x, area.y + y,
                         is_inside ? MAX(MIN(width, area.width - x), 0) : 0,
                         is_inside ? MAX(MIN(height, area.height - y), 0) : 0};
}

struct area area_row(struct area area, int y) {
    return area_part(area, 0, y, area.width, 1);
}

struct area area_take_top(struct area *area, int height) {
    const struct area taken = area_part(*area, 0, 0, area->width, height);
    *area = area_part(*area, 0, taken.height, area->width, area->height);
    return taken;
}

struct area area_take_bottom(struct area *area, int height) {
    const struct area kept = area_take_top(area, area->height - height);
    const struct area taken = *area;
    *area = kept;
    return taken;
}

struct area area_take_left(struct area *area, int width) {
    const struct area taken = area_part(*area, 0, 0, width, area->height);
    *area = area_part(*area, taken.width, 0, area->width, area->height);
    return taken;
}

struct area area_take_right(struct area *area, int width) {
    const struct area kept = area_take_left(area, area->width - width);
    const struct area taken = *area;
    *area = kept;
    return taken;
}

static uint32_t in_ascii(uint32_t character) {
    static const struct {
        uint32_t first, last;
        char plain;
    } stand_ins[] = {
        {0x00b7, 0x00b7, '.'}, {0x00d7, 0x00d7, 'x'}, {0x2026, 0x2026, '~'}, {0x203a, 0x203a, '>'},
        {0x2191, 0x2191, '^'}, {0x2192, 0x2192, '>'}, {0x2193, 0x2193, 'v'}, {0x2500, 0x2500, '-'},
        {0x2501, 0x2501, '='}, {0x2502, 0x2502, '|'}, {0x2578, 0x2578, '-'}, {0x2581, 0x2582, '_'},
        {0x2583, 0x2585, '='}, {0x2586, 0x258b, '#'}, {0x258c, 0x258f, '|'}, {0x2591, 0x2591, '.'},
        {0x2592, 0x2592, ':'}, {0x2593, 0x2593, '%'}, {0x25b2, 0x25b2, '^'}, {0x25b8, 0x25b8, '>'},
        {0x25bc, 0x25be, 'v'}, {0x25cf, 0x25cf, '*'}, {0x2596, 0x2596, '_'}, {0x25a0, 0x25a0, '#'},
        {0x2039, 0x2039, '<'},
    };
    for (size_t i = 0; character >= 0x80 && i < COUNT_OF(stand_ins); i++)
        if (character >= stand_ins[i].first && character <= stand_ins[i].last)
            return (uint32_t)stand_ins[i].plain;
    return character < 0x80 ? character : '?';
}

static struct cell *cell_at(struct area area, int x, int y) {
    return &area.canvas->cells[(area.y + y) * area.canvas->width + area.x + x];
}

static uint32_t in_halves(uint32_t character) {
    enum {
        LOWER_EIGHTH = 0x2581,
        LOWER_HALF = 0x2584,
        LEFT_HALF = 0x258c,
        LEFT_EIGHTH = 0x258f,
        QUADRANT = 0x2596
    };
    if (character > FULL_BLOCK && character <= LEFT_EIGHTH)
        return LEFT_HALF;
    return (character >= LOWER_EIGHTH && character < FULL_BLOCK) || character == QUADRANT
               ? LOWER_HALF
               : character;
}

/* Overwriting half of a wide character blanks its other half. */
static void put(struct area area, int x, int y, uint32_t character, struct style style) {
    struct cell *cell = cell_at(area, x, y);
    if (character && !cell->character && area.x + x > 0)
        cell[-1] = (struct cell){.character = ' ', .style = cell[-1].style};
    if (area.x + x + 1 < area.canvas->width && !cell[1].character)
        cell[1].character = ' ';
    *cell = (struct cell){.character = area.canvas->is_ascii        ? in_ascii(character)
                                       : area.canvas->lacks_eighths ? in_halves(character)
                                                                    : character,
                          .style = style};
}

static void put_over(struct area area, int x, uint32_t character, struct style style) {
    put(area, x, 0, character, style_over(style, cell_at(area, x, 0)->style));
}

void area_fill(struct area area, struct style style) {
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++) {
            const struct style below = cell_at(area, x, y)->style;
            put(area, x, y, ' ',
                style_over(style, (struct style){below.foreground, below.background, 0}));
        }
}

void area_clear(struct area area, struct style style) {
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            put(area, x, y, ' ', style);
}

void area_repeat(struct area area, const char *character, struct style style) {
    struct span text = span_of(character);
    const uint32_t code = text_take_character(&text);
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            put_over(area_row(area, y), x, code, style);
}

int columns_of(struct span text) {
    return (int)text_width(span_head(text, LONGEST_TEXT));
}

static void add_mark(struct area area, int x, uint32_t mark) {
    if (!x || area.canvas->is_ascii)
        return;
    struct cell *cell = cell_at(area, x - 1, 0);
    cell -= !cell->character;
    for (size_t i = 0; i < CELL_MARKS; i++)
        if (!cell->marks[i]) {
            cell->marks[i] = mark;
            return;
        }
}

/* Writes safe text while it fits in `limit` columns, and returns the columns used. */
static int put_text(struct area area, int limit, struct style style, struct span safe) {
    int x = 0;
    while (safe.length) {
        const uint32_t character = text_take_character(&safe);
        const int width = text_character_width(character);
        if (x + width > limit)
            break;
        if (width)
            put_over(area, x, character, style);
        else
            add_mark(area, x, character);
        if (width == 2)
            put_over(area, x + 1, area.canvas->is_ascii ? '?' : 0, style);
        x += width;
    }
    return x;
}

static void write_fitted(struct area *area, struct style style, struct span text, bool keeps_tail) {
    if (!area->width || !area->height)
        return;
    struct buffer safe = {0};
    text_add_safe(&safe, keeps_tail ? span_from(text, text.length - MIN(text.length, LONGEST_TEXT))
                                    : span_head(text, LONGEST_TEXT));
    struct span rest = buffer_span(&safe);
    int excess = (int)text_width(rest) - area->width;
    const bool is_cut = excess > 0;
    if (is_cut && keeps_tail) {
        while (excess >= 0 && rest.length)
            excess -= text_character_width(text_take_character(&rest));
        put_over(area_take_left(area, 1), 0, ELLIPSIS, style);
    }
    area_take_left(area, put_text(*area, area->width - (is_cut && !keeps_tail), style, rest));
    if (is_cut && !keeps_tail)
        put_over(area_take_left(area, area->width), 0, ELLIPSIS, style);
    buffer_release(&safe);
}

void area_write(struct area *area, struct style style, struct span text) {
    write_fitted(area, style, text, false);
}

void area_write_tail(struct area *area, struct style style, struct span text) {
    write_fitted(area, style, text, true);
}

void area_printf(struct area *area, struct style style, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    area_write(area, style, span_of(text));
}

void area_write_column(struct area *area, int width, struct style style, const char *text) {
    struct area column = area_take_left(area, width);
    area_take_left(&column, width - columns_of(span_of(text)));
    area_write(&column, style, span_of(text));
}

static struct span take_wrapped_line(struct span *safe, int width) {
    struct span rest = *safe;
    size_t length = 0;
    for (int used = 0; rest.length; length = safe->length - rest.length) {
        used += text_character_width(text_take_character(&rest));
        if (used > width && length)
            break;
    }
    const size_t space =
        length < safe->length ? span_find_last(span_head(*safe, length + 1), ' ') : SPAN_NOT_FOUND;
    const bool breaks_at_space = space != SPAN_NOT_FOUND && space > length / 2;
    const struct span line = span_head(*safe, breaks_at_space ? space : length);
    *safe = span_from(*safe, line.length + breaks_at_space);
    return line;
}

int area_write_wrapped(struct area area, struct style style, struct span text) {
    struct buffer safe = {0};
    text_add_safe(&safe, span_head(text, LONGEST_TEXT));
    int y = 0;
    for (struct span rest = buffer_span(&safe); rest.length; y++) {
        const struct span remainder = rest;
        const struct span line = take_wrapped_line(&rest, area.width);
        struct area row = area_row(area, y);
        area_write(&row, style, y == area.height - 1 ? remainder : line);
    }
    buffer_release(&safe);
    return y;
}

void area_draw_bar(struct area area, double share, struct style style) {
    const int eighths = share > 0 ? MAX((int)lround(MIN(share, 1) * area.width * 8), 1) : 0;
    for (int x = 0; area.height && x < area.width && x * 8 < eighths; x++)
        put_over(area, x, FULL_BLOCK + (uint32_t)(8 - MIN(eighths - x * 8, 8)), style);
}

void area_draw_line(struct area area, double share, struct style style) {
    const int halves = share > 0 ? MAX((int)lround(MIN(share, 1) * area.width * 2), 1) : 0;
    area_repeat(area_take_left(&area, halves / 2), "━", style);
    area_repeat(area_take_left(&area, halves % 2), "╸", style);
}

void area_draw_edge(struct area cell, int eighths, struct style ink, struct style fill) {
    if (area_is_empty(cell))
        return;
    area_fill(cell, cell.canvas->is_ascii ? fill : ink);
    put_over(cell, 0, cell.canvas->is_ascii ? '|' : FULL_BLOCK + (uint32_t)(8 - eighths),
             (struct style){0});
}
