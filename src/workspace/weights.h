/* --unit and --period: what the user knows about weights that the file does not say. */
#pragma once

#include "model/builder.h"

/* Either may be NULL. `unit` applies to the types that have none, or else to the default type.
 * `period` adds a default type that is the count of samples times the period. */
bool weights_declare(struct builder *builder, const char *unit, const char *period,
                     struct error *error);
