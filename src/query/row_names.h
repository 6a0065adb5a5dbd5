/* What the frames of some runs are called. It depends on few of a query's settings and on none of
 * its filters, so most queries can take it over from the one before. It never changes once made. */
#pragma once

#include "names/identity/functions.h"
#include "query/rows.h"
#include "query/run_set.h"

struct run_names {
    uint32_t *rows;   /* by frame, as query/frame_rows.h gives them */
    bool *is_inlined; /* likewise */
};

struct row_names {
    const struct functions *functions;
    uint8_t *origins; /* by function */
    struct rows rows;
    struct run_names *runs;
    struct query query; /* that it was made for */
    uint32_t *_Atomic ranks;
    atomic_uint references;
};

/* It is `earlier` if that suits, which may be NULL. NULL on failure. */
const struct row_names *row_names_new(const struct run_set *run_set, const struct query *query,
                                      const struct row_names *earlier, struct error *error);
/* As rows_rank gives them. They are found on first use. */
const uint32_t *row_names_ranks(const struct row_names *names);
const struct row_names *row_names_retain(const struct row_names *names);
void row_names_release(const struct row_names *names);
