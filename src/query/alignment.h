/* Gives one row to a function that has different names on the two sides of a comparison. */
#pragma once

#include "query/analysis.h"

/* Rewrites the slices' rows, and lists the analysis' aliases. */
void alignment_apply(struct analysis *analysis);
