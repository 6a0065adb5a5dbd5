/* Applies a query to one run. */
#pragma once

#include "query/filtered_run.h"
#include "query/row_names.h"

/* What the filtered runs of one analysis share. */
struct run_filtering {
    const struct query *query;
    const struct row_names *names;
    struct rows *rows;
    struct intern_table *groups; /* each an array of rows, one for each key */
    bool every_reading;          /* keep all readings of a gauge, to chart them */
    struct error *error;
};

/* After a failure too, release the filtered run. */
bool run_filtering_apply(struct filtered_run *filtered, const struct run *run, size_t index,
                         struct measure measure, const struct run_filtering *filtering);
