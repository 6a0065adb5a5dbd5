/* Places the calls of a tree in a picture, merging those that are too narrow to see. */
#pragma once

#include "query/results/calltree.h"

struct box {
    uint32_t call;   /* for merged calls, the first of them */
    uint32_t merged; /* how many calls it stands for; 0 if it is one call with its callees drawn */
    uint32_t depth;
    double x, width; /* as parts of the whole, from 0 to 1 */
};
typedef VECTOR(struct box) box_vector;

/* Callers come before their callees. A call is as wide as its sizes on the two sides, each times
 * its factor, together. The tree must be new, and cannot be opened further afterwards. */
box_vector layout_boxes(struct calltree *tree, const double factors[SIDE_COUNT]);
