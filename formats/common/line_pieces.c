#include "formats/common/line_pieces.h"

#include "base/pool.h"

enum { PIECE_BYTES = 96 << 10 };

/* Where the first line starts that does not start before `offset`; `limit` if that is no sooner. */
static size_t next_line_start(struct span lines, size_t offset, size_t limit) {
    const size_t found =
        offset ? span_find(span_from(span_head(lines, limit), offset - 1), '\n') : 0;
    return found == SPAN_NOT_FOUND ? limit : offset + found;
}

static struct span lines_starting_in(struct span lines, size_t first, size_t end) {
    const size_t start = next_line_start(lines, first, end);
    return start < end
               ? span_from(span_head(lines, next_line_start(lines, end, lines.length)), start)
               : SPAN("");
}

static void parse_piece(void *context, size_t index) {
    const struct line_pieces *pieces = context;
    pieces->parse(pieces->context, pieces->pieces.items[index],
                  lines_starting_in(pieces->round, index * PIECE_BYTES, (index + 1) * PIECE_BYTES));
}

static bool take_round(struct line_pieces *pieces, struct input *input) {
    const size_t count = (pieces->round.length + PIECE_BYTES - 1) / PIECE_BYTES;
    while (pieces->pieces.count < count)
        VECTOR_PUSH(pieces->pieces, allocate_zeroed(1, pieces->piece_size));
    pool_for_each(count, parse_piece, pieces);
    input_fill_ahead(input);
    builder_list_next_pages(pieces->builder, &pieces->next_pages);
    if (pieces->stacks)
        NEXT_PAGES_ADD(&pieces->next_pages, pieces->stacks->entries, pieces->stacks->used);
    next_pages_start(&pieces->next_pages);
    for (size_t i = 0; i < count; i++)
        if (!pieces->take(pieces->context, pieces->pieces.items[i]))
            return false;
    return true;
}

/* Each round is parsed with what the rounds before have learnt, so the first are short. */
bool line_pieces_take_buffered(struct line_pieces *pieces, struct input *input) {
    const size_t last_end = span_find_last(input->unread, '\n');
    for (size_t left = last_end == SPAN_NOT_FOUND ? 0 : last_end + 1; left;
         left -= pieces->round.length) {
        pieces->round = lines_starting_in(span_head(input->unread, left), 0, input->offset / 2 + 1);
        input_consume(input, pieces->round.length);
        if (!take_round(pieces, input))
            return false;
    }
    return true;
}

void line_pieces_release(struct line_pieces *pieces) {
    for (size_t i = 0; i < pieces->pieces.count; i++) {
        pieces->release(pieces->pieces.items[i]);
        free(pieces->pieces.items[i]);
    }
    VECTOR_RELEASE(pieces->pieces);
    next_pages_release(&pieces->next_pages);
}
