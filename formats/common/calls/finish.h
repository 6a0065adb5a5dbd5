#pragma once

#include "formats/common/calls/graph.h"

/* Gives the reader's profile the graph's table of calls, estimated stacks, and the type "calls" if
 * any were counted. Without arcs there is nothing to estimate, and each stack is one frame. */
bool call_graph_finish(const struct call_graph *graph);
