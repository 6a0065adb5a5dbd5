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
};

/* `separator` stands before the weight: ' ' for any blanks, or ',', ';' or '|'. */
struct folded_line folded_line_parse(struct span line, char separator);

/* How a file's first lines read. */
struct folded_survey {
    char separator; /* the one that suits most lines */
    size_t stacks, others;
    bool has_calls; /* some stack has two frames */
};
struct folded_survey folded_survey(struct span head, bool is_whole);
