/* Works out how many operations of each benchmark a profile holds, trial rounds included, and
 * weighs the samples so that one count serves for all. docs/benchmarks.md has the method. */
#pragma once

#include "workspace/go_bench/go_run.h"

/* The benchmarks must have their batches. Gives what to divide the run's builder by. */
bool go_run_weigh(struct go_run *run, double *operations, struct error *error);
