/* samply may write the names of a profile's addresses to a second file beside it. */
#pragma once

#include "model/builder.h"

/* Whether a file in a folder is named as such a file is, and so is no profile. */
bool sidecar_has_name(const char *name);

/* Names what is still unnamed from the sidecar of `input`, if there is one. One that cannot be read
 * leaves a warning. */
void sidecar_add_names(struct builder *builder, const char *input);
