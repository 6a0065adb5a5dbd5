#include "formats/common/calls/shape.h"

#include "base/sort.h"

#define UNSEEN UINT32_MAX

/* Takes the items over. Their order holds within each function. */
static struct by_function group(struct keyed_id *items, size_t count, size_t function_count) {
    const struct by_function lists = {allocate_zeroed(function_count + 1, sizeof(uint32_t)),
                                      allocate(count, sizeof(uint32_t))};
    sort_by_key(items, count);
    for (size_t i = 0; i < count; i++) {
        lists.ids[i] = items[i].id;
        lists.first[items[i].key + 1]++;
    }
    for (size_t i = 0; i < function_count; i++)
        lists.first[i + 1] += lists.first[i];
    free(items);
    return lists;
}

static int compare_arcs(const void *left, const void *right, void *context) {
    const struct call_graph *graph = context;
    const size_t a = *(const uint32_t *)left;
    const size_t b = *(const uint32_t *)right;
    const int order =
        COMPARE(graph->arc_costs.items[b * graph->width], graph->arc_costs.items[a * graph->width]);
    return order ? order : COMPARE(a, b);
}

static void list_members(const struct call_graph *graph, struct graph_shape *shape) {
    const size_t count = graph->arcs.count;
    struct keyed_id *selves = allocate(graph->selves.count, sizeof *selves);
    for (uint32_t i = 0; i < graph->selves.count; i++)
        selves[i] = (struct keyed_id){graph->selves.items[i].function, i};
    shape->selves = group(selves, graph->selves.count, graph->functions.count);
    id_vector heaviest = id_vector_sequence(count);
    qsort_r(heaviest.items, count, sizeof *heaviest.items, compare_arcs, (void *)graph);
    struct keyed_id *out = allocate(count, sizeof *out);
    struct keyed_id *in = allocate(count, sizeof *in);
    for (size_t i = 0; i < count; i++) {
        out[i] = (struct keyed_id){graph->arcs.items[heaviest.items[i]].caller, heaviest.items[i]};
        in[i] = (struct keyed_id){graph->arcs.items[heaviest.items[i]].callee, heaviest.items[i]};
    }
    shape->arcs_out = group(out, count, graph->functions.count);
    shape->arcs_in = group(in, count, graph->functions.count);
    VECTOR_RELEASE(heaviest);
}

/* Depth first, along the heaviest arcs first, so that light ones are left to close the cycles. */
static void descend(const struct call_graph *graph, const struct graph_shape *shape, uint32_t root,
                    uint32_t *unranked) {
    VECTOR(struct keyed_id) path = {0}; /* key: a function, id: its next arc */
    VECTOR_PUSH(path, (struct keyed_id){root, shape->arcs_out.first[root]});
    shape->rank[root] = 0;
    while (path.count) {
        struct keyed_id *top = &VECTOR_LAST(path);
        if (top->id == shape->arcs_out.first[top->key + 1]) {
            shape->rank[top->key] = --*unranked;
            shape->order[*unranked] = top->key;
            path.count--;
            continue;
        }
        const uint32_t callee = graph->arcs.items[shape->arcs_out.ids[top->id++]].callee;
        if (shape->rank[callee] != UNSEEN)
            continue;
        shape->rank[callee] = 0;
        VECTOR_PUSH(path, (struct keyed_id){callee, shape->arcs_out.first[callee]});
    }
    VECTOR_RELEASE(path);
}

/* By how much more a function passes on than it is given, as one does where a program starts. */
static int compare_starts(const void *left, const void *right, void *surpluses) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    const int order = COMPARE(((const double *)surpluses)[b], ((const double *)surpluses)[a]);
    return order ? order : COMPARE(a, b);
}

static void find_order(const struct call_graph *graph, const struct graph_shape *shape) {
    uint32_t unranked = (uint32_t)graph->functions.count;
    double *surpluses = allocate_zeroed(unranked, sizeof *surpluses);
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const double cost = (double)graph->arc_costs.items[i * graph->width] + 1;
        surpluses[graph->arcs.items[i].caller] += cost;
        surpluses[graph->arcs.items[i].callee] -= cost;
    }
    id_vector roots = id_vector_sequence(unranked);
    qsort_r(roots.items, roots.count, sizeof *roots.items, compare_starts, surpluses);
    memset(shape->rank, 0xff, roots.count * sizeof *shape->rank);
    for (size_t i = 0; i < roots.count; i++)
        if (shape->rank[roots.items[i]] == UNSEEN)
            descend(graph, shape, roots.items[i], &unranked);
    VECTOR_RELEASE(roots);
    free(surpluses);
}

/* The second pass of Kosaraju's algorithm. */
static void find_cycles(const struct call_graph *graph, const struct graph_shape *shape) {
    id_vector waiting = {0};
    memset(shape->cycle, 0xff, graph->functions.count * sizeof *shape->cycle);
    for (size_t i = 0; i < graph->functions.count; i++) {
        const uint32_t first = shape->order[i];
        VECTOR_PUSH(waiting, first);
        while (waiting.count) {
            const uint32_t function = waiting.items[--waiting.count];
            if (shape->cycle[function] != UNSEEN)
                continue;
            shape->cycle[function] = first;
            for (uint32_t at = shape->arcs_in.first[function];
                 at < shape->arcs_in.first[function + 1]; at++)
                VECTOR_PUSH(waiting, graph->arcs.items[shape->arcs_in.ids[at]].caller);
        }
    }
    VECTOR_RELEASE(waiting);
}

struct graph_shape graph_shape_new(const struct call_graph *graph) {
    const size_t count = graph->functions.count;
    struct graph_shape shape = {.order = allocate_zeroed(count, sizeof(uint32_t)),
                                .rank = allocate(count, sizeof(uint32_t)),
                                .cycle = allocate(count, sizeof(uint32_t))};
    list_members(graph, &shape);
    find_order(graph, &shape);
    find_cycles(graph, &shape);
    return shape;
}

void graph_shape_release(struct graph_shape *shape) {
    const struct by_function *lists[] = {&shape->selves, &shape->arcs_out, &shape->arcs_in};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]->first);
        free(lists[i]->ids);
    }
    free(shape->order);
    free(shape->rank);
    free(shape->cycle);
}
