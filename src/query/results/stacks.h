/* Whole stacks, as rows, with the labels of their samples. */
#pragma once

#include "query/analysis.h"

struct stack_step {
    uint32_t row;
    uint32_t caller; /* a step; step 0 is the root, which has no row */
};

struct whole_stack {
    uint32_t leaf;   /* a step */
    uint32_t labels; /* a set of the profile */
    int64_t value;
};

struct whole_stacks {
    VECTOR(struct stack_step) steps;
    VECTOR(struct whole_stack) all; /* the largest first; none is 0 */
};

/* Of a lone profile. */
struct whole_stacks whole_stacks_find(const struct analysis *analysis);
void whole_stacks_release(struct whole_stacks *stacks);
