#pragma once

#include "check/expectations.h"
#include "model/indexed_profile.h"

/* Fills `expectations` with ones that the profile meets: an entry for each distinct stack and
 * labels, the largest first, for the named sample type or, if NULL, for all. Fails on a damaged or
 * empty profile. Release the expectations after a failure too. */
bool check_capture(const struct indexed_profile *indexed, const char *type,
                   struct expectations *expectations, struct error *error);
