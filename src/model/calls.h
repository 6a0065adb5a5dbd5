/* What a profiler that records calls but no stacks knows exactly. Its tree is only an estimate. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>

#define CALL_COUNT UINT32_MAX

struct recorded_call {
    int64_t value;    /* never negative; work counts once, however often it recurs */
    uint32_t site;    /* the caller's frame; 0 for the callee's whole total */
    uint32_t callee;  /* the frame that stands for the function */
    uint32_t type;    /* a sample type, or CALL_COUNT for how often the call was made */
    bool is_estimate; /* it is part of a recursion, of which the file does not say enough */
};
typedef VECTOR(struct recorded_call) call_vector;

/* Sums stop at the largest value: unlike those of samples, they are not bounded by a total. */
static inline int64_t call_sum(int64_t a, int64_t b) {
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static inline int64_t call_product(int64_t value, int64_t factor) {
    return __builtin_mul_overflow(value, factor, &value) ? INT64_MAX : value;
}

void calls_remove_type(call_vector *calls, uint32_t type);
void calls_multiply_type(call_vector *calls, uint32_t type, int64_t factor);
