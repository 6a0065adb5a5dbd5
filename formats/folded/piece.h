/* Parses a piece of a folded file, and plans the stacks of its plain lines: those that add a sample
 * and do nothing else. */
#pragma once

#include "formats/common/text_stacks.h"
#include "formats/folded/thousands.h"

struct piece_line {
    struct span text; /* NULL for a plain line */
    struct decimal value;
};

/* A zeroed one is ready for use. */
struct folded_piece {
    VECTOR(struct piece_line) lines;
    VECTOR(struct span) stacks;
    struct path_plan plan;
};

/* What all pieces read, and none changes. */
struct folded_state {
    const struct text_stacks *stacks;
    const struct thousands *thousands;
    char separator;
};

void folded_piece_parse(struct folded_piece *piece, struct span text, struct folded_state state);
void folded_piece_release(void *piece);

/* Whether a stack is a word such as "Total", which a spreadsheet puts in its last row. */
bool folded_names_total(struct span stack);
