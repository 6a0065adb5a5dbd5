/* The syntax of one line of folded stacks. */
#pragma once

#include "base/decimal.h"

enum folded_line_kind { FOLDED_BLANK, FOLDED_COMMENT, FOLDED_STACK, FOLDED_OTHER };

struct folded_line {
    enum folded_line_kind kind;
    struct span stack;  /* or the text of a comment */
    struct span weight; /* for FOLDED_OTHER, what stands in its place */
    struct decimal value;
    enum decimal_status status;
    bool is_quoted; /* the stack stood in quotes, and its own are doubled */
};

/* `separator` stands before the weight: ' ' for any blanks, or a tab, ',', ';' or '|'. */
struct folded_line folded_line_parse(struct span line, char separator);
/* Whether a stack's line could also be read as a stack and two values. */
bool folded_line_has_two_values(const struct folded_line *line, char separator);
/* Whether its weight is a number with a comma, such as 1,500. */
bool folded_line_has_comma(const struct folded_line *line);
