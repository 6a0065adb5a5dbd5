/* Finds the sample types of different profiles that measure the same thing. */
#pragma once

#include "query/slice.h"

/* Gives a type to each run whose measure has NO_TYPE: the partner of a type that is already chosen,
 * or else of the first default that every run can match. */
bool types_pair(const struct subject *subject, struct measure *measures, struct error *error);
