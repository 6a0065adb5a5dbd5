/* A profile with calls but no stacks: where its table of calls answers a query, and where only the
 * estimated tree can. */
#pragma once

#include "query/filtered_run.h"

/* Gives the run its recorded totals, if it has any that the query leaves true. Its rows must be
 * final. */
void recorded_calls_apply(struct filtered_run *filtered, const struct query *query,
                          uint32_t row_count);

/* What a result is made of. Each needs more of a profile than the one before. */
enum basis { BASIS_SELF, BASIS_TOTALS, BASIS_CALLS, BASIS_STACKS };

/* Says which figures of such a result are estimates; NULL if none but those marked one by one. */
const char *recorded_calls_caveat(const filtered_run_vector *runs, const struct query *query,
                                  enum basis needed);
