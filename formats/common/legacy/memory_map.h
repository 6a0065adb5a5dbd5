/* The list of loaded files that ends a profile of gperftools or jemalloc. */
#pragma once

#include "formats/reader.h"

/* Whether the trimmed line announces the list. */
bool memory_map_starts(struct span line);

/* Reads the rest of the input as the list, and gives each of the profile's frames its mapping.
 * The list may be empty. */
void memory_map_read(struct reader *reader);
