/* Gives one row to a function that has different names on the two sides of a comparison. */
#pragma once

#include "query/aliases.h"

/* Rewrites the filtered runs' rows, and lists the aliases. */
void alignment_apply(struct alignment *alignment, enum granularity granularity);
