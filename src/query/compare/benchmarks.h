/* Recordings of benchmarks. A harness repeats an operation for a fixed time, so a slower one is
 * repeated less often and the total stays the same. */
#pragma once

#include "query/analysis.h"

/* Whether some run has a harness's frames. False for a level, which no repeating adds to. */
bool analysis_is_of_benchmarks(const struct analysis *analysis);
