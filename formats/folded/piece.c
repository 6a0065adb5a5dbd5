#include "formats/folded/piece.h"

#include "formats/common/line_pieces.h"
#include "model/limits.h"

bool folded_names_total(struct span stack) {
    static const char *const names[] = {"total", "total:", "totals", "grand total", "sum"};
    for (size_t i = 0; stack.length <= strlen("grand total") && i < COUNT_OF(names); i++)
        if (span_is_in_any_case(stack, names[i]))
            return true;
    return false;
}

static bool is_plain(const struct folded_line *line) {
    return line->kind == FOLDED_STACK && line->status == DECIMAL_EXACT && !line->is_quoted &&
           !span_starts_with(line->stack, "\"") && !folded_names_total(line->stack) &&
           text_stack_depth_bound(line->stack) <= LIMIT_STACK_DEPTH;
}

void folded_piece_parse(struct folded_piece *piece, struct span text, struct folded_state state) {
    /* A line that tells this copy nothing would tell the original nothing either. */
    struct thousands thousands = *state.thousands;
    piece->lines.count = piece->stacks.count = 0;
    while (text.length) {
        const struct span whole = line_pieces_next(&text);
        const struct folded_line line = folded_line_parse(whole, state.separator);
        if (is_plain(&line) && (thousands.is_settled || !thousands_weigh(&thousands, &line, 1))) {
            VECTOR_PUSH(piece->stacks, line.stack);
            VECTOR_PUSH(piece->lines, (struct piece_line){.value = line.value});
        } else {
            VECTOR_PUSH(piece->lines, (struct piece_line){.text = whole});
        }
    }
    text_stacks_plan(state.stacks, piece->stacks.items, piece->stacks.count, &piece->plan);
}

void folded_piece_release(void *piece) {
    struct folded_piece *self = piece;
    VECTOR_RELEASE(self->lines);
    VECTOR_RELEASE(self->stacks);
    path_plan_release(&self->plan);
}
