/* Turns the running counts of a series into what each snapshot adds, so that they can be summed
 * over any range of time like every other delta. */
#pragma once

#include "model/builder.h"

/* The first snapshot of each process keeps all that it counted. No value becomes negative. Doing it
 * again changes nothing, so a series must be whole by then. */
void series_difference(struct builder *builder);

/* The part of that which says what each snapshot holds. `starts_process` has an entry for each one
 * with running counts. */
void series_describe(struct builder *builder, const bool *starts_process);

size_t series_count_restarts(const struct profile *profile);
