#include "formats/common/calls/graph.h"

static void add_row(cost_vector *table, uint32_t width) {
    for (uint32_t i = 0; i < width; i++)
        VECTOR_PUSH(*table, 0);
}

static void add_to_row(cost_vector *table, uint32_t width, size_t row, const int64_t *costs) {
    int64_t *sums = table->items + row * width;
    for (uint32_t i = 0; i < width; i++)
        sums[i] = call_sum(sums[i], costs[i]);
}

struct graph_function *call_graph_function(struct call_graph *graph, uint32_t function) {
    while (graph->functions.count <= function) {
        VECTOR_PUSH(graph->functions, (struct graph_function){0});
        add_row(&graph->totals, graph->width);
    }
    return &graph->functions.items[function];
}

bool call_graph_add_self(struct call_graph *graph, struct graph_self self, const int64_t *costs) {
    call_graph_function(graph, self.function);
    if (!graph->sums.count)
        add_row(&graph->sums, graph->width);
    for (uint32_t i = 0; i < graph->width; i++)
        if (__builtin_add_overflow(graph->sums.items[i], costs[i], &graph->sums.items[i]))
            return error_set(graph->reader->error, TOTAL_OVERFLOWS);
    uint32_t *id = key_table_pair(&graph->self_ids, self.function, self.frame);
    if (*id == KEY_TABLE_NEW) {
        *id = (uint32_t)graph->selves.count;
        VECTOR_PUSH(graph->selves, self);
        add_row(&graph->self_costs, graph->width);
    }
    add_to_row(&graph->self_costs, graph->width, *id, costs);
    return true;
}

void call_graph_add_arc(struct call_graph *graph, struct graph_arc arc, int64_t count,
                        const int64_t *costs) {
    call_graph_function(graph, MAX(arc.caller, arc.callee));
    const uint32_t id = intern(&graph->arc_ids, &arc, sizeof arc);
    if (id == graph->arcs.count) {
        VECTOR_PUSH(graph->arcs, arc);
        add_row(&graph->arc_costs, graph->width);
        add_row(&graph->arc_counts, 1);
    }
    add_to_row(&graph->arc_costs, graph->width, id, costs);
    add_to_row(&graph->arc_counts, 1, id, &count);
}

void call_graph_add_total(struct call_graph *graph, uint32_t function, const int64_t *costs) {
    call_graph_function(graph, function)->has_total = true;
    add_to_row(&graph->totals, graph->width, function, costs);
}

void call_graph_release(struct call_graph *graph) {
    VECTOR_RELEASE(graph->functions);
    VECTOR_RELEASE(graph->selves);
    VECTOR_RELEASE(graph->arcs);
    VECTOR_RELEASE(graph->totals);
    VECTOR_RELEASE(graph->self_costs);
    VECTOR_RELEASE(graph->arc_costs);
    VECTOR_RELEASE(graph->arc_counts);
    VECTOR_RELEASE(graph->sums);
    key_table_release(&graph->self_ids);
    intern_release(&graph->arc_ids);
}
