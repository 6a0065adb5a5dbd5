/* Finds the code that a benchmark runs before it starts its timer. The profiler sees that, but it
 * is no part of an operation. */
#pragma once

#include "workspace/go_bench/go_run.h"

/* Marks it as untimed. What one run shows is left out of all, so that the sides stay alike. */
void go_setup_leave_out(struct go_run *runs, size_t count);
