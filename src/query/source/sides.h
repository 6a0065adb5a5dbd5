/* Makes one listing of the two sides' versions of a function. */
#pragma once

#include "query/source/listing.h"

/* Takes two parts of one side each, whose lines are those sampled and in order. Leaves the whole
 * in the new side's part, with its text, and no lines in the other. */
void sides_join(const struct analysis *analysis, const double factors[SIDE_COUNT],
                struct listing_part *const sides[SIDE_COUNT]);
