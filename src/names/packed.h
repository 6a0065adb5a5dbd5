/* Names into which a producer has packed a place, as py-spy's "work (app/x.py:12)". */
#pragma once

#include "base/span.h"

#define ANONYMOUS "(anonymous)"

/* The texts are parts of the name, or constant. */
struct unpacked_name {
    struct span function, file, binary;
    int32_t line, column;
    bool is_start; /* the line is where the function begins, not the one that ran */
};

/* False if it holds no place. */
bool name_unpack(struct span name, struct unpacked_name *unpacked);
