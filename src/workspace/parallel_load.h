/* Loads the two sides of a comparison at once. */
#pragma once

#include "workspace/request.h"

/* Adds the runs of the inputs, the base side's first. */
bool parallel_load_sides(const struct workspace_request *request,
                         const string_vector inputs[SIDE_COUNT], struct load_monitor *monitor,
                         struct run_set *run_set, struct error *error);
