/* What YTsaurus's profiler says in its pprof files only by convention. */
#pragma once

#include "model/builder.h"

/* Adds a warning for each comment about lost samples, and a note on what a lock profile measures.
 * Call it once the comments, sample types and period are in place. */
void ytprof_add_notes(struct builder *builder);
