/* Sorts paths, so that those with a beginning in common are neighbours. For paths that are all at
 * hand and fit the cache, that finds their tree sooner than a table does, and finds it in order. */
#pragma once

#include "base/sort.h"
#include "base/span.h"

/* The ids are the paths' indexes, in the order of their bytes, up to a path's end or four zeroes.
 * Each key is how many bytes that path shares with the one before, if zeroes follow both. The
 * caller frees the result. */
struct keyed_id *paths_order(const struct span *paths, size_t count);

/* How far two runs of bytes are the same. */
size_t paths_shared_length(struct span a, struct span b);
