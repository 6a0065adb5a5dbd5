/* The bars of a flame graph that is being read. Only their places say how they nest. */
#pragma once

#include "formats/reader.h"

struct bar {
    double x, y, width;
    struct decimal value; /* with its callees' */
    uint32_t name;
};
typedef VECTOR(struct bar) bar_vector;

/* Adds their samples, of the builder's only type. The bar at the root is no frame. Reorders them.
 */
bool bars_add_samples(struct reader *reader, bar_vector *bars);
