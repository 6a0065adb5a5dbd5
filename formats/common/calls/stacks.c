#include "formats/common/calls/stacks.h"

enum {
    /* Amounts below this part of the total follow one path rather than divide further, since the
     * paths through a graph can be exponentially many. */
    FINEST_PARTS = 50000,
    /* Past so many nodes, with more for a large graph, each function goes on from one caller. */
    LEAST_NODE_BUDGET = 2 << 20,
    NODES_PER_RECORD = 8,
};

/* Some of a function's cost, below one node. */
struct context {
    uint32_t node, depth;
    int64_t amount;
};
typedef VECTOR(struct context) context_vector;

#define NO_CALLEE UINT32_MAX

/* Where a function's cost goes: to a line of its own, or along an arc. */
struct outlet {
    uint32_t frame, callee;
    int64_t amount, left;
};

struct estimate {
    const struct call_graph *graph;
    const struct graph_shape *shape;
    const struct flow *flow;
    struct builder *builder;
    uint32_t type;
    int64_t finest;
    context_vector *contexts; /* by function */
    VECTOR(struct outlet) outlets;
};

static int compare_contexts(const void *left, const void *right) {
    const struct context *a = left;
    const struct context *b = right;
    return a->amount != b->amount ? COMPARE(b->amount, a->amount) : COMPARE(a->node, b->node);
}

static int compare_outlets(const void *left, const void *right) {
    const struct outlet *a = left;
    const struct outlet *b = right;
    if (a->amount != b->amount)
        return COMPARE(b->amount, a->amount);
    return a->frame != b->frame ? COMPARE(a->frame, b->frame) : COMPARE(a->callee, b->callee);
}

static bool add_value(const struct estimate *estimate, uint32_t node, uint32_t type,
                      int64_t amount) {
    return !amount ||
           builder_add_value(estimate->builder, node, 0, NO_TIME, type, (struct decimal){amount, 0},
                             estimate->graph->reader->error);
}

static bool pour(const struct estimate *estimate, struct context *context, struct outlet *outlet,
                 int64_t amount) {
    if (!amount)
        return true;
    const uint32_t node = builder_add_child(estimate->builder, context->node, outlet->frame);
    context->amount -= amount;
    outlet->left -= amount;
    if (outlet->callee == NO_CALLEE)
        return add_value(estimate, node, estimate->type, amount);
    context_vector *below = &estimate->contexts[outlet->callee];
    VECTOR_PUSH(*below, (struct context){node, context->depth + 1, amount});
    return reader_check_depth(estimate->graph->reader, context->depth + 2);
}

/* Returns their sum. */
static int64_t list_outlets(struct estimate *estimate, uint32_t function) {
    const struct call_graph *graph = estimate->graph;
    const struct by_function *selves = &estimate->shape->selves;
    const struct by_function *out = &estimate->shape->arcs_out;
    int64_t sum = 0;
    estimate->outlets.count = 0;
    for (uint32_t at = selves->first[function]; at < selves->first[function + 1]; at++) {
        const size_t self = selves->ids[at];
        const int64_t amount = graph->self_costs.items[self * graph->width + estimate->type];
        VECTOR_PUSH(estimate->outlets,
                    (struct outlet){graph->selves.items[self].frame, NO_CALLEE, amount, amount});
        sum += amount;
    }
    for (uint32_t at = out->first[function]; at < out->first[function + 1]; at++) {
        const struct graph_arc *arc = &graph->arcs.items[out->ids[at]];
        const int64_t amount = estimate->flow->along[out->ids[at]];
        VECTOR_PUSH(estimate->outlets, (struct outlet){arc->site, arc->callee, amount, amount});
        sum += amount;
    }
    VECTOR_SORT(estimate->outlets, compare_outlets);
    return sum;
}

/* Large contexts share large outlets in proportion. What that leaves is dealt out in turn. */
static bool divide(struct estimate *estimate, uint32_t function) {
    const context_vector *contexts = &estimate->contexts[function];
    const int64_t whole = list_outlets(estimate, function);
    bool ok = true;
    for (size_t i = 0; ok && i < contexts->count; i++) {
        const int64_t amount = contexts->items[i].amount;
        for (size_t j = 0; ok && j < estimate->outlets.count; j++) {
            struct outlet *outlet = &estimate->outlets.items[j];
            const int64_t share = flow_share(outlet->amount, amount, whole);
            if (share < estimate->finest)
                break;
            ok = pour(estimate, &contexts->items[i], outlet, share);
        }
    }
    for (size_t i = 0, open = estimate->outlets.count; ok && open && i < contexts->count;) {
        struct context *context = &contexts->items[i];
        struct outlet *outlet = &estimate->outlets.items[open - 1];
        ok = pour(estimate, context, outlet, MIN(context->amount, outlet->left));
        i += !context->amount;
        open -= !outlet->left;
    }
    return ok;
}

/* Sorts them by size, after joining those of one node. */
static void tidy_contexts(const struct estimate *estimate, context_vector *contexts) {
    const struct call_graph *graph = estimate->graph;
    struct key_table places = {0};
    size_t kept = 0;
    for (size_t i = 0; contexts->count > 1 && i < contexts->count; i++) {
        uint32_t *place = key_table_pair(&places, contexts->items[i].node, 0);
        if (*place == KEY_TABLE_NEW)
            contexts->items[ *place = (uint32_t)kept++] = contexts->items[i];
        else
            contexts->items[*place].amount += contexts->items[i].amount;
    }
    contexts->count = contexts->count > 1 ? kept : contexts->count;
    key_table_release(&places);
    VECTOR_SORT(*contexts, compare_contexts);
    const size_t budget =
        LEAST_NODE_BUDGET + NODES_PER_RECORD * (graph->selves.count + graph->arcs.count);
    while (contexts->count > 1 && builder_profile(estimate->builder)->nodes.count > budget)
        contexts->items[0].amount += contexts->items[--contexts->count].amount;
}

static bool count_calls(const struct estimate *estimate, const uint32_t *usual_nodes,
                        uint32_t type) {
    const struct call_graph *graph = estimate->graph;
    const struct by_function *in = &estimate->shape->arcs_in;
    bool ok = true;
    for (uint32_t function = 0; ok && function < graph->functions.count; function++) {
        const uint32_t frame = graph->functions.items[function].frame;
        int64_t uncalled = graph->functions.items[function].calls;
        for (uint32_t at = in->first[function]; ok && at < in->first[function + 1]; at++) {
            const struct graph_arc *arc = &graph->arcs.items[in->ids[at]];
            const int64_t count = graph->arc_counts.items[in->ids[at]];
            const uint32_t site =
                builder_add_child(estimate->builder, usual_nodes[arc->caller], arc->site);
            ok =
                add_value(estimate, builder_add_child(estimate->builder, site, frame), type, count);
            uncalled -= MIN(uncalled, count);
        }
        if (ok && uncalled)
            ok =
                add_value(estimate, builder_add_child(estimate->builder, 0, frame), type, uncalled);
    }
    return ok;
}

bool graph_stacks_add(const struct call_graph *graph, const struct graph_shape *shape,
                      const struct flow *flow, uint32_t type, uint32_t counts_type) {
    const size_t count = graph->functions.count;
    struct estimate estimate = {
        .graph = graph,
        .shape = shape,
        .flow = flow,
        .builder = graph->reader->builder,
        .type = type,
        .finest = graph->sums.count ? MAX(graph->sums.items[type] / FINEST_PARTS, 1) : 1,
        .contexts = allocate_zeroed(count, sizeof *estimate.contexts)};
    uint32_t *usual_nodes = allocate_zeroed(count, sizeof *usual_nodes);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const uint32_t function = shape->order[i];
        context_vector *contexts = &estimate.contexts[function];
        if (flow->from_root[function])
            VECTOR_PUSH(*contexts, (struct context){.amount = flow->from_root[function]});
        tidy_contexts(&estimate, contexts);
        usual_nodes[function] = contexts->count ? contexts->items[0].node : 0;
        ok = ok && divide(&estimate, function);
        VECTOR_RELEASE(*contexts);
    }
    ok = ok && (counts_type == NO_TYPE || count_calls(&estimate, usual_nodes, counts_type));
    free(usual_nodes);
    free(estimate.contexts);
    VECTOR_RELEASE(estimate.outlets);
    return ok;
}
