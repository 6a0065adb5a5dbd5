/* Brings profiles of Go's benchmarks to their cost per operation, by the printed results. */
#pragma once

#include "query/run_set.h"
#include "workspace/go_bench/go_results.h"

/* `results` has those of each run, and may have none for some. Replaces the profiles of the others
 * with weighed copies, and gives them their operations and remarks. */
bool go_benchmarks_apply(struct run_set *run_set, const go_result_vector *results,
                         struct error *error);
