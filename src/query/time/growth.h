/* Ranks functions and label values by steady growth over a timeline: the rise of the line fitted
 * to them, times the share of their variation that the line explains (r squared). A leak scores its
 * size; a spike or a noisy plateau scores next to nothing. What is absent from a column reads 0. */
#pragma once

#include "query/time/timeline.h"

struct growth {
    uint32_t row;      /* of a function, by its self value; or of a label's key=value */
    double rise;       /* from the first column to the last, on the fitted line */
    double steadiness; /* r squared, from 0 to 1 */
    int64_t *values;   /* by column */
};
typedef VECTOR(struct growth) growth_vector;

/* At most `limit` of those that grow, the best first. Adds the labels' rows to the timeline's
 * analysis. */
growth_vector growth_rank(struct timeline *timeline, size_t limit);
void growth_release(growth_vector *growths);
