/* The numbers of a listing, before any file is read. */
#pragma once

#include "query/source/listing.h"

/* Each part is of one side, and holds only the lines that samples pass through. */
void line_costs_find(const struct analysis *analysis, uint32_t group, const uint32_t *rows,
                     size_t count, struct listing *listings);
