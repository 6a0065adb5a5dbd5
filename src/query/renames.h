/* Pairs a function that is gone with a new one that has the same callers and callees. */
#pragma once

#include "query/aliases.h"

/* Adds an alias for each old name. `sides` is enum presence by row. */
void renames_find(struct alignment *alignment, const uint8_t *sides);
