/* Finds the stretches of a timeline that are least like the rest of it: a spike, a stall, a phase.
 * This is a ranking and no test, so noise alone also gives some. */
#pragma once

#include "query/time/tracks.h"

enum { MOST_UNUSUAL = 5 };

struct unusual {
    struct column_range {
        size_t first, last;
    } stretches[MOST_UNUSUAL]; /* the most unusual first; none overlap */
    size_t count;
};

/* The columns are equally long. A stretch has at most half of them. */
struct unusual unusual_find(const struct column *columns, size_t count);
