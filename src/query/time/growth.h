/* Ranks functions and label values by steady growth over a timeline: the rise of the line fitted
 * to them, times the share of their variation that the line explains (r squared). A leak scores its
 * size; a spike or a noisy plateau scores next to nothing. What is absent from a column reads 0. */
#pragma once

#include "query/time/timeline.h"

struct growth {
    const struct row *row; /* of a function, by its self; or of a label's key=value */
    double rise;           /* from the first column to the last, on the fitted line */
    double steadiness;     /* r squared, from 0 to 1 */
    int64_t *values;       /* by column */
};

/* Borrows from the timeline's analysis. */
struct growths {
    VECTOR(struct growth) ranked; /* the best first */
    struct rows labels;           /* those that the analysis has no rows for */
};

/* At most `limit` of those that grow. */
const struct growths *growths_new(const struct timeline *timeline, size_t limit);
void growths_free(const struct growths *growths);
