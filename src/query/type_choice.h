/* Chooses a sample type for each run, such that all measure the same thing. */
#pragma once

#include "query/filtered_run.h"

/* Gives a type to each run whose measure has NO_TYPE: the partner of a type that is already chosen,
 * or else of the first default that every run can match. */
bool types_choose(const struct run_set *run_set, struct measure *measures, struct error *error);
