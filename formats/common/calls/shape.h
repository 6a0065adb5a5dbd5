/* Who calls whom in a call graph: an order of its functions, and its cycles. */
#pragma once

#include "formats/common/calls/graph.h"

/* Those of function f are ids[first[f]] up to ids[first[f + 1]]. */
struct by_function {
    uint32_t *first, *ids;
};

struct graph_shape {
    struct by_function selves, arcs_out, arcs_in;
    uint32_t *order; /* callers before callees, but for the arcs that close a cycle */
    uint32_t *rank;  /* by function, its place in that */
    uint32_t *cycle; /* by function; the same for those that can reach each other */
};

struct graph_shape graph_shape_new(const struct call_graph *graph);
void graph_shape_release(struct graph_shape *shape);

static inline bool graph_arc_goes_on(const struct graph_shape *shape, const struct graph_arc *arc) {
    return shape->rank[arc->caller] < shape->rank[arc->callee];
}

static inline bool graph_arc_returns(const struct graph_shape *shape, const struct graph_arc *arc) {
    return shape->cycle[arc->caller] == shape->cycle[arc->callee];
}
