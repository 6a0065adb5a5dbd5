/* Ranks functions and label values by steady growth over a timeline: the rise of the line fitted
 * to them, times the share of their variation that the line explains (r squared). A leak scores its
 * size; a spike or a noisy plateau scores next to nothing. What is absent from a column reads 0. */
#pragma once

#include "query/time/timeline.h"

struct growth {
    const struct row
        *row; /* of a function, by what it holds (see holders.h); or of a label's key=value */
    /* What the function calls, and where that ends, in the stacks that grow most. NULL if they end
     * in it. */
    const struct row *through, *leaf;
    double rise;       /* from the first column to the last, on the fitted line */
    double steadiness; /* r squared, from 0 to 1 */
    int64_t *values;   /* by column */
    int64_t *points; /* the same as the line is fitted to them: a short last column is scaled up */
};

/* Borrows from the timeline's analysis. */
struct growths {
    VECTOR(struct growth) ranked; /* the best first */
    struct rows labels;           /* those that the analysis has no rows for */
};

/* At most `limit` of those that grow. */
const struct growths *growths_new(const struct timeline *timeline, size_t limit);
/* The same rows in the same order, whether or not they grow, over another run of the analysis. */
const struct growths *growths_new_beside(const struct timeline *timeline,
                                         const struct growths *model);
void growths_free(const struct growths *growths);
