/* Chooses the sample type of each run, and brings them all to one unit. */
#pragma once

#include "query/filtered_run.h"

/* The strings are borrowed from the run set's profiles. */
struct common_type {
    const char *name, *unit;
    unsigned places;
    bool is_gauge;
    bool is_unit_assumed; /* for a run that declares none */
};

/* Fills one measure per run. `wanted` is a name or an index, or NULL for the default. */
bool measures_choose(const struct run_set *run_set, const char *wanted, struct measure *measures,
                     struct common_type *type, struct error *error);

/* Appends "cpu, samples": the names of the profile's types, or only of those with a total. */
void measures_list_types(const struct profile *profile, bool nonzero_only, struct buffer *out);
