#include "formats/common/calls/flow.h"

/* Callers that account for all but this part of a function's cost are off only by rounding. */
enum { ROUNDING_PARTS = 1000 };

/* What callers are weighed by: the first of these that any of them has. */
enum weighing { BY_COST, BY_COUNT, ALIKE };

struct sharing {
    const struct call_graph *graph;
    const struct graph_shape *shape;
    uint32_t type;
    struct flow flow;
};

static int64_t weight_of(const struct sharing *sharing, size_t arc, enum weighing weighing) {
    const struct call_graph *graph = sharing->graph;
    if (!graph_arc_goes_on(sharing->shape, &graph->arcs.items[arc]))
        return 0;
    return weighing == BY_COST    ? graph->arc_costs.items[arc * graph->width + sharing->type]
           : weighing == BY_COUNT ? graph->arc_counts.items[arc]
                                  : 1;
}

static int64_t cost_of(const struct sharing *sharing, uint32_t function) {
    const struct call_graph *graph = sharing->graph;
    const struct graph_shape *shape = sharing->shape;
    int64_t cost = 0;
    for (uint32_t at = shape->selves.first[function]; at < shape->selves.first[function + 1]; at++)
        cost +=
            graph->self_costs.items[(size_t)shape->selves.ids[at] * graph->width + sharing->type];
    for (uint32_t at = shape->arcs_out.first[function]; at < shape->arcs_out.first[function + 1];
         at++)
        cost += sharing->flow.along[shape->arcs_out.ids[at]];
    return cost;
}

/* It was running when counting began, or in a thread of its own. In a cycle there is no telling,
 * since cost that returns to a function is passed to its other callers. */
static int64_t find_unexplained(const struct sharing *sharing, uint32_t function, int64_t cost) {
    const struct call_graph *graph = sharing->graph;
    const struct by_function *in = &sharing->shape->arcs_in;
    int64_t left = cost;
    for (uint32_t at = in->first[function]; at < in->first[function + 1]; at++) {
        const struct graph_arc *arc = &graph->arcs.items[in->ids[at]];
        if (graph->lacks_arc_costs ||
            (arc->caller != function && graph_arc_returns(sharing->shape, arc)))
            return 0;
        left -= MIN(left, weight_of(sharing, in->ids[at], BY_COST));
    }
    return left > cost / ROUNDING_PARTS ? left : 0;
}

static void share(const struct sharing *sharing, uint32_t function) {
    const struct by_function *in = &sharing->shape->arcs_in;
    const int64_t cost = cost_of(sharing, function);
    const int64_t unexplained = find_unexplained(sharing, function, cost);
    int64_t left = cost - unexplained;
    for (enum weighing weighing = BY_COST; left && weighing <= ALIKE; weighing++) {
        int64_t weights = 0;
        for (uint32_t at = in->first[function]; at < in->first[function + 1]; at++)
            weights = call_sum(weights, weight_of(sharing, in->ids[at], weighing));
        for (uint32_t at = in->first[function]; weights && at < in->first[function + 1]; at++) {
            const int64_t weight = MIN(weight_of(sharing, in->ids[at], weighing), weights);
            left -= sharing->flow.along[in->ids[at]] = flow_share(left, weight, weights);
            weights -= weight;
        }
    }
    sharing->flow.from_root[function] = unexplained + left;
}

struct flow flow_new(const struct call_graph *graph, const struct graph_shape *shape,
                     uint32_t type) {
    const struct sharing sharing = {graph,
                                    shape,
                                    type,
                                    {allocate_zeroed(graph->arcs.count, sizeof(int64_t)),
                                     allocate_zeroed(graph->functions.count, sizeof(int64_t))}};
    for (size_t i = graph->functions.count; i--;)
        share(&sharing, shape->order[i]);
    return sharing.flow;
}

void flow_release(struct flow *flow) {
    free(flow->along);
    free(flow->from_root);
}
