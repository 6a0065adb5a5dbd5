/* --unit and --period: what the user knows about weights that the file does not say. */
#pragma once

#include "model/builder.h"

/* For the types that have no unit. If all have one, this fails and changes nothing, unless it is
 * that of the default type. */
bool weights_declare_unit(struct builder *builder, const char *unit, struct error *error);
/* Adds a default type that is the count of samples times the period. */
bool weights_declare_period(struct builder *builder, const char *text, struct error *error);
