#pragma once

#include "base/buffer.h"

/* Appends a name without its package path, namespaces, arguments or store hashes, for narrow
 * places. */
void name_shorten(struct span name, struct buffer *out);

/* The name up to its argument list. */
struct span name_without_arguments(struct span name);
