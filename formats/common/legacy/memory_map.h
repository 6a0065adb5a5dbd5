/* The list of loaded files that ends a profile of gperftools or jemalloc. */
#pragma once

#include "formats/reader.h"

#define NO_MEMORY_MAP "it has no MAPPED_LIBRARIES at its end"

/* Whether the trimmed line announces the list. */
bool memory_map_starts(struct span line);

/* Reads the rest of the input as the list, and gives each of the profile's frames its mapping.
 * False, under --strict, if the list is cut short. */
bool memory_map_read(struct reader *reader);
