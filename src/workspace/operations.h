/* --ops: how many operations each run of a comparison did. */
#pragma once

#include "query/run_set.h"

/* `list` has, between commas, an item for each side or for each run. An item is a count, a file of
 * what `go test -bench` printed, or a folder of such files. */
bool operations_apply(struct run_set *run_set, const char *list, struct error *error);

/* Whether the file is such output, and so no profile. */
bool operations_are_in(const char *path);
