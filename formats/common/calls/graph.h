/* Functions with their self costs, and the arcs between them, as a reader finds them in a file that
 * has no stacks. finish.h turns them into a profile. */
#pragma once

#include "base/key_table.h"
#include "formats/reader.h"

typedef VECTOR(int64_t) cost_vector;

struct graph_function {
    uint32_t frame; /* the reader sets it, at the latest before finishing */
    int64_t calls;  /* if the file says; else they are those of its arcs */
    bool has_total; /* the file says what it costs with its callees */
    bool may_recur; /* and then an arc from it may count the same work once for each level */
};

struct graph_self {
    uint32_t function, frame;
};

struct graph_arc {
    uint32_t caller, callee; /* functions */
    uint32_t site;           /* the caller's frame */
    uint32_t is_nested;      /* made while an outer call of the caller was running */
};

/* Start with {.reader, .width}. The costs are of the builder's first `width` types, and none is
 * negative. */
struct call_graph {
    struct reader *reader;
    uint32_t width;
    bool lacks_arc_costs; /* arcs have only counts */

    VECTOR(struct graph_function) functions;
    VECTOR(struct graph_self) selves;
    VECTOR(struct graph_arc) arcs;
    cost_vector totals, self_costs, arc_costs; /* `width` for each of those */
    cost_vector arc_counts;
    cost_vector sums; /* of the self costs, by type */
    struct key_table self_ids;
    struct intern_table arc_ids;
};

/* Functions are numbered from 0. Adds those up to this one. */
struct graph_function *call_graph_function(struct call_graph *graph, uint32_t function);

/* Repeats are added together. Only self costs can overflow. */
bool call_graph_add_self(struct call_graph *graph, struct graph_self self, const int64_t *costs);
void call_graph_add_arc(struct call_graph *graph, struct graph_arc arc, int64_t count,
                        const int64_t *costs);
void call_graph_add_total(struct call_graph *graph, uint32_t function, const int64_t *costs);

void call_graph_release(struct call_graph *graph);
