#pragma once

#include "base/buffer.h"

/* What is kept beyond the least. */
struct shortening {
    size_t more_qualifiers; /* of packages, namespaces and folders, each */
    bool keeps_arguments, keeps_templates;
};

/* Appends a name without its package path, namespaces, arguments or store hashes, for narrow
 * places. To keep names apart, use short_names.h. */
void name_shorten(struct span name, struct shortening how, struct buffer *out);

/* The name up to its argument list. */
struct span name_without_arguments(struct span name);
