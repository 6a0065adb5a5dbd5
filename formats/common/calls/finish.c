#include "formats/common/calls/finish.h"

#include "formats/common/calls/stacks.h"

struct bounds {
    int64_t self;
    int64_t total;
    int64_t of_cycle; /* for the function by which a cycle is numbered: the cost of it all */
    bool is_in_cycle; /* with others */
    bool is_estimate;
};

struct tabling {
    const struct call_graph *graph;
    const struct graph_shape *shape;
    const struct flow *flow;
    uint32_t type;
    struct bounds *bounds; /* by function */
};

static int64_t arc_cost(const struct tabling *tabling, size_t arc) {
    const struct call_graph *graph = tabling->graph;
    return graph->lacks_arc_costs ? tabling->flow->along[arc]
                                  : graph->arc_costs.items[arc * graph->width + tabling->type];
}

/* An arc inside a recursion counts the same work once for each level. A cycle as a whole is exact,
 * and no member can cost more. */
static void find_totals(const struct tabling *tabling) {
    const struct call_graph *graph = tabling->graph;
    const uint32_t *cycle = tabling->shape->cycle;
    struct bounds *bounds = tabling->bounds;
    for (size_t i = 0; i < graph->selves.count; i++) {
        const uint32_t function = graph->selves.items[i].function;
        const int64_t cost = graph->self_costs.items[i * graph->width + tabling->type];
        bounds[function].total = bounds[function].self += cost;
        bounds[cycle[function]].of_cycle += cost;
    }
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const struct graph_arc *arc = &graph->arcs.items[i];
        if (arc->caller == arc->callee)
            continue;
        int64_t *of_cycle = &bounds[cycle[arc->caller]].of_cycle;
        bounds[arc->caller].total = call_sum(bounds[arc->caller].total, arc_cost(tabling, i));
        if (graph_arc_returns(tabling->shape, arc))
            bounds[arc->caller].is_in_cycle = true;
        else
            *of_cycle = call_sum(*of_cycle, arc_cost(tabling, i));
    }
    const int64_t all = graph->sums.count ? graph->sums.items[tabling->type] : 0;
    for (size_t i = 0; i < graph->functions.count; i++) {
        const bool is_stated = graph->functions.items[i].has_total;
        const int64_t total = is_stated ? graph->totals.items[i * graph->width + tabling->type]
                                        : MIN(bounds[i].total, bounds[cycle[i]].of_cycle);
        bounds[i].total = MAX(MIN(total, all), bounds[i].self);
        bounds[i].is_estimate = !is_stated && bounds[i].is_in_cycle;
    }
}

/* The outermost call from the same place covers it, or most of it. */
static bool is_covered(const struct call_graph *graph, struct graph_arc arc) {
    const bool is_nested = arc.is_nested;
    arc.is_nested = false;
    return is_nested && intern_find(&graph->arc_ids, &arc, sizeof arc) != INTERN_NONE;
}

static void add_calls(const struct tabling *tabling) {
    const struct call_graph *graph = tabling->graph;
    const struct bounds *bounds = tabling->bounds;
    struct builder *builder = graph->reader->builder;
    for (size_t i = 0; i < graph->functions.count; i++)
        if (bounds[i].total)
            builder_add_call(builder, (struct recorded_call){bounds[i].total, 0,
                                                             graph->functions.items[i].frame,
                                                             tabling->type, bounds[i].is_estimate});
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const struct graph_arc *arc = &graph->arcs.items[i];
        const bool overlaps =
            graph_arc_returns(tabling->shape, arc) && graph->functions.items[arc->caller].may_recur;
        const int64_t most = overlaps ? MIN(bounds[arc->caller].total, bounds[arc->callee].total)
                                      : bounds[arc->caller].total;
        const int64_t cost = MIN(arc_cost(tabling, i), most);
        if (cost && !(overlaps && is_covered(graph, *arc)))
            builder_add_call(
                builder,
                (struct recorded_call){cost, arc->site, graph->functions.items[arc->callee].frame,
                                       tabling->type, overlaps || graph->lacks_arc_costs});
    }
}

/* Returns the type that counts calls, or NO_TYPE. */
static uint32_t add_counts(const struct call_graph *graph) {
    struct builder *builder = graph->reader->builder;
    bool has_counts = false;
    for (size_t i = 0; i < graph->functions.count; i++)
        has_counts |= graph->functions.items[i].calls > 0;
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const struct graph_arc *arc = &graph->arcs.items[i];
        if (!graph->arc_counts.items[i])
            continue;
        has_counts = true;
        builder_add_call(builder, (struct recorded_call){graph->arc_counts.items[i], arc->site,
                                                         graph->functions.items[arc->callee].frame,
                                                         CALL_COUNT, false});
    }
    if (!has_counts)
        return NO_TYPE;
    const uint32_t type = builder_add_type(builder, "calls", "count");
    builder_set_exact(builder, type, true);
    return type;
}

bool call_graph_finish(const struct call_graph *graph) {
    struct builder *builder = graph->reader->builder;
    struct graph_shape shape = graph_shape_new(graph);
    const uint32_t counts_type = add_counts(graph);
    builder_metadata(builder)->default_type = builder_type(builder, 0)->name;
    builder_metadata(builder)->has_estimated_stacks = graph->arcs.count > 0;
    bool ok = true;
    for (uint32_t type = 0; ok && type < graph->width; type++) {
        struct flow flow = flow_new(graph, &shape, type);
        const struct tabling tabling = {
            graph, &shape, &flow, type,
            allocate_zeroed(graph->functions.count, sizeof *tabling.bounds)};
        if (graph->arcs.count) {
            find_totals(&tabling);
            add_calls(&tabling);
        }
        ok = graph_stacks_add(graph, &shape, &flow, type, type ? NO_TYPE : counts_type);
        free(tabling.bounds);
        flow_release(&flow);
    }
    graph_shape_release(&shape);
    return ok;
}
