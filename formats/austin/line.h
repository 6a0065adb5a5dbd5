/* The syntax of one of Austin's samples: "P71;T0:71;x.py:main:7 5000". */
#pragma once

#include "base/buffer.h"

enum austin_values {
    AUSTIN_ONE_VALUE,        /* time or memory, as the header says */
    AUSTIN_TIME_IDLE_MEMORY, /* "5000,0,-4096" */
    AUSTIN_TIME_GROWTH_FALL, /* "5000 0 -4096", before version 3 */
};

struct austin_line {
    struct span owner; /* "P71;T0:71" */
    struct span stack; /* may be empty */
    enum austin_values form;
    int64_t values[3];
};

bool austin_line_parse(struct span text, struct austin_line *line);

/* One of Austin's two spellings makes a step of each line number: "x.py:main;L7", or before version
 * 3 "main (x.py);L7". If `stack` is so spelled, this puts the other spelling in `joined`. */
bool austin_join_line_numbers(struct span stack, struct buffer *joined);
