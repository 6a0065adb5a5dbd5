/* The inputs of a run set are numbered in order, through all its runs. What two of them have
 * together are two things; what none has together may be one thing that moved. */
#pragma once

#include "model/profile.h"

#define NO_INPUTS ((struct input_range){UINT32_MAX, 0})

static inline bool inputs_overlap(struct input_range a, struct input_range b) {
    return a.first <= b.last && b.first <= a.last;
}

static inline void inputs_extend(struct input_range *range, struct input_range other) {
    *range = (struct input_range){MIN(range->first, other.first), MAX(range->last, other.last)};
}
