/* Capstone's AT&T syntax, respelled as objdump and perf annotate have it. */
#pragma once

#include "base/buffer.h"

struct att_instruction {
    struct span bytes;
    struct span mnemonic; /* with its prefixes */
    struct span stem;     /* the name alone, without a suffix for its size */
    struct span operands;
};

void att_syntax_add(struct buffer *out, struct att_instruction instruction);
