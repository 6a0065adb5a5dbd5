/* Reads lines on every core. The lines at hand are cut into pieces, which are parsed at once and
 * then taken in order. Where the cuts fall must not change the result. */
#pragma once

#include "base/system/next_pages.h"
#include "formats/io/input.h"
#include "model/builder.h"

/* Start with the first seven. */
struct line_pieces {
    size_t piece_size; /* of the reader's own struct, which starts zeroed and is used many times */
    /* Changes nothing but the piece. Every line of `text` has its line end. */
    void (*parse)(const void *context, void *piece, struct span text);
    /* Counts its lines in the input's `line_number`. */
    bool (*take)(void *context, void *piece);
    void (*release)(void *piece);
    void *context;
    const struct builder *builder;  /* that they are taken into */
    const struct key_table *stacks; /* NULL unless the reader files them itself */

    struct span round;
    VECTOR(void *) pieces;
    struct next_pages next_pages;
};

/* Consumes the whole lines that the input has at hand. False as soon as taking a piece is. */
bool line_pieces_take_buffered(struct line_pieces *pieces, struct input *input);
void line_pieces_release(struct line_pieces *pieces);

/* Takes a line off a piece's text, and gives it without its LF or CRLF. */
static inline struct span line_pieces_next(struct span *text) {
    enum { FETCH_AHEAD = 4096 };
    struct span line = span_take_until(text, '\n');
    /* Another core wrote the text, and the processor's own fetching stops at each page's end. */
    for (size_t at = 0; at < line.length; at += CACHE_LINE_BYTES)
        __builtin_prefetch(line.data + FETCH_AHEAD + at);
    line.length -= span_ends_with(line, "\r");
    return line;
}
