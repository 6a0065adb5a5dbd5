/* Joins the costs of lines with the text of their files. */
#pragma once

#include "query/source/listing.h"

struct source_finder {
    /* Never NULL. */
    const struct source_file *(*find)(void *context, struct span recorded_path);
    void *context;
};

/* Fills one listing per row, in a single pass; `group` may be ALL_GROUPS. */
void listings_fill(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                   size_t count, struct source_finder finder, struct listing *listings);
