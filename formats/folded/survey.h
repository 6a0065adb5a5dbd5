/* How a file's first lines read as folded stacks. */
#pragma once

#include "base/span.h"

struct folded_survey {
    char separator;        /* the one that suits most lines */
    size_t stacks, others; /* lines that end in a weight, and lines that do not */
    size_t pairs;          /* of the stacks, those that end in two numbers */
    /* Of the stacks, those of each kind in shape.h. A weight alone is of none. */
    size_t calls, names, records;
    size_t phrases; /* of the names, those that are plain words */
    bool has_semicolon;
};

struct folded_survey folded_survey(struct span head, bool is_whole);
