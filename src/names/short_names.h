/* Short forms of a set of names, no two of which are alike. */
#pragma once

#include "base/buffer.h"

struct short_names;

/* Copies the names. One whose `data` is NULL takes no part. Gives `earlier` again, retained, if it
 * is of the same names; it may be NULL. */
const struct short_names *short_names_new(const struct span *names, size_t count,
                                          const struct short_names *earlier);
const struct short_names *short_names_retain(const struct short_names *names);
void short_names_release(const struct short_names *names);

struct name_fit {
    size_t columns;
    const char *ellipsis;
    bool drops_qualifiers; /* rather than the end of the name, as suits a bar of a graph */
};

/* Appends the short form, cut down to fit in such a way that what tells it from the others stays,
 * as far as there is room. Where a plain cut of its end does that, it is left to the caller. */
void short_names_add_fitted(const struct short_names *names, size_t index, struct name_fit fit,
                            struct buffer *out);
