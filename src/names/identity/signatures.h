/* The parameter lists that tell overloads apart. */
#pragma once

#include "names/identity/sightings.h"

/* What stands for the parameters of a template, whose instances are one function. */
#define TEMPLATE_SIGNATURE "<...>"

/* Sets the signatures of sightings of one name, whose ids are those of `members`. Demangling
 * parameters is slow, so they stay empty unless their symbols differ. */
void signatures_find(struct sightings *sightings, const struct keyed_id *members, size_t count);
