/* Turns the inputs of a command line into the run set of queries. */
#pragma once

#include "workspace/request.h"

/* Fills an empty run set. */
bool workspace_load(const struct workspace_request *request, struct load_monitor *monitor,
                    struct run_set *run_set, struct error *error);

/* The same from a profile that is loaded already, which it takes over. */
void workspace_adopt(const struct workspace_request *request, struct builder *builder,
                     struct run_set *run_set);
