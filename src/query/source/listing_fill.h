/* Joins the costs of lines with the text of their files. */
#pragma once

#include "query/source/listing.h"

struct source_request {
    struct span recorded_path;
    enum side side;
    bool is_own; /* the user's code, rather than a library's */
};

struct source_finder {
    /* Never NULL. */
    const struct source_file *(*find)(void *context, struct source_request request);
    void *context;
};

/* Fills one listing per row, in a single pass; `group` may be ALL_GROUPS. `factors` bring the sides
 * to one scale, for lining them up by their costs; NULL takes each side's mean run. */
void listings_fill(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                   size_t count, struct source_finder finder, const double *factors,
                   struct listing *listings);
