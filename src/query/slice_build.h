/* Applies a query to one run. */
#pragma once

#include "query/slice.h"

/* What the slices of one analysis share. */
struct slicing {
    const struct query *query;
    struct rows *rows;
    struct intern_table *groups; /* each an array of rows, one for each key */
    bool every_reading;          /* keep all readings of a gauge, to chart them */
    struct error *error;
};

/* After a failure too, release the slice. */
bool slice_build(struct slice *slice, const struct run *run, struct measure measure,
                 const struct slicing *slicing);
