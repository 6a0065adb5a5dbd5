/* Estimates a call graph's stacks. Every frame keeps its exact self cost. */
#pragma once

#include "formats/common/calls/flow.h"

/* Adds the samples of one type. With `counts_type` other than NO_TYPE, also counts each function's
 * calls in that type. */
bool graph_stacks_add(const struct call_graph *graph, const struct graph_shape *shape,
                      const struct flow *flow, uint32_t type, uint32_t counts_type);
