/* Turns the inputs of one side of a comparison into its runs. */
#pragma once

#include "workspace/request.h"

/* Each file is a run, in a folder too. But a folder of snapshots is one series, and --merge or
 * --series makes one run of each folder or, where files are named, of the whole side. */
bool side_runs_load(const struct workspace_request *request, const string_vector *inputs,
                    enum side side, struct load_monitor *monitor, struct run_set *run_set,
                    struct error *error);
