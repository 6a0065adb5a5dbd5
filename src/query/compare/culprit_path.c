#include "query/compare/culprit_path.h"

#include "query/walk.h"

/* A stack, as far as it has been read from the root. */
struct reading {
    uint64_t path;   /* a hash of the rows down to the culprit's outermost frame */
    uint32_t node;   /* that frame; 0 until it is met */
    uint32_t callee; /* the row just below its innermost frame; its own if there is none */
};

/* The change that goes through one path, or through one callee. */
struct route {
    uint32_t callee; /* 0 for a path */
    const struct filtered_run *filtered;
    uint32_t node;
    double amount;
};

struct tracing {
    const struct ledger *ledger;
    uint32_t row;
    struct intern_table keys;
    VECTOR(struct route) routes;
};

static struct reading read_step(const struct tracing *tracing, struct reading reading,
                                const struct walk_step *step) {
    if (!step->row)
        return reading;
    const bool is_culprit =
        tracing->row ? step->row == tracing->row : ledger_is_collector(tracing->ledger, step->row);
    if (!reading.node) {
        reading.path =
            (reading.path ^ step->row ^ reading.path >> 29) * UINT64_C(0x9e3779b97f4a7c15);
        reading.node = is_culprit ? step->node : 0;
    }
    if (tracing->row && (is_culprit || reading.callee == tracing->row))
        reading.callee = step->row;
    return reading;
}

static void add_route(struct tracing *tracing, uint64_t path, struct route route) {
    const uint64_t key[] = {path, route.callee};
    const uint32_t id = intern(&tracing->keys, key, sizeof key);
    if (id == tracing->routes.count)
        VECTOR_PUSH(tracing->routes, route);
    else
        tracing->routes.items[id].amount += route.amount;
}

static void trace_run(struct tracing *tracing, const struct filtered_run *filtered,
                      const id_vector *entries) {
    const enum side side = filtered->run->side;
    const double factor = tracing->ledger->comparison->factors[side] * (side == SIDE_NEW ? 1 : -1);
    struct walk walk = {.filtered = filtered};
    VECTOR(struct reading) readings = {0}; /* after 0, 1, 2... steps */
    VECTOR_PUSH(readings, (struct reading){0});
    for (size_t at = 0; at < entries->count; at++) {
        const uint32_t node = filtered->entries[entries->items[at]].key;
        if (walk.path.count && node < VECTOR_LAST(walk.path).node)
            walk.path.count = 0; /* another segment */
        for (struct walk_step step; walk_leave(&walk, node, &step);)
            continue;
        readings.count = walk.path.count + 1;
        for (size_t i = walk_enter(&walk, node); i < walk.path.count; i++) {
            const struct reading reading =
                read_step(tracing, readings.items[i], &walk.path.items[i]);
            VECTOR_PUSH(readings, reading);
        }
        const struct reading stack = VECTOR_LAST(readings);
        const double amount = (double)filtered_run_value(filtered, entries->items[at]) * factor;
        add_route(tracing, stack.path, (struct route){0, filtered, stack.node, amount});
        if (stack.callee)
            add_route(tracing, 0, (struct route){stack.callee, .amount = amount});
    }
    VECTOR_RELEASE(readings);
    VECTOR_RELEASE(walk.path);
}

static id_vector rows_down_to(const struct filtered_run *filtered, uint32_t end) {
    size_t depth = 0;
    for (uint32_t node = end; node; node = filtered->tree.nodes[node].parent)
        depth += filtered_run_row(filtered, node) != 0;
    id_vector rows = id_vector_sequence(depth);
    for (uint32_t node = end; depth; node = filtered->tree.nodes[node].parent)
        if (filtered_run_row(filtered, node))
            rows.items[--depth] = filtered_run_row(filtered, node);
    return rows;
}

struct culprit_path culprit_path_find(const struct ledger *ledger, uint32_t row,
                                      const entry_lists *entries, double amount) {
    struct tracing tracing = {ledger, .row = row};
    for (size_t run = 0; run < entries->count; run++)
        trace_run(&tracing, &ledger->comparison->analysis->filtered_runs.items[run],
                  &entries->items[run]);
    struct culprit_path found = {0};
    const struct route *path = NULL;
    for (size_t i = 0; i < tracing.routes.count; i++) {
        const struct route *route = &tracing.routes.items[i];
        const double part = route->amount / amount;
        if (!route->callee && route->node && (!path || part > path->amount / amount))
            path = route;
        if (route->callee && found.callee != row &&
            (part > 0.5 || (route->callee == row && part == 0.5)))
            found.callee = route->callee;
    }
    if (path)
        found.rows = rows_down_to(path->filtered, path->node);
    VECTOR_RELEASE(tracing.routes);
    intern_release(&tracing.keys);
    return found;
}
