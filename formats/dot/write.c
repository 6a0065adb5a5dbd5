/* The call graph for Graphviz: a box for each of the costliest functions, and arrows to callees. */
#include "formats/writer.h"

#include "base/text.h"
#include "base/units.h"
#include "query/results/callers.h"
#include "query/results/facts.h"
#include "query/results/totals.h"

#include <math.h>

enum { LEAST_FONT = 10, MOST_FONT = 28, MOST_PEN = 6 };

struct graph {
    const struct analysis *analysis;
    struct graph_limits limits;
    FILE *out;
    id_vector rows;
    uint32_t *box_plus_one; /* by row */
    struct callers *direct; /* by box */
    size_t left_out;
};

/* Inside quotes, Graphviz gives a meaning to backslashes and to HTML's entities. */
static void print_text(FILE *out, struct span text) {
    struct buffer safe = {0};
    text_add_safe(&safe, text);
    for (const char *byte = buffer_text(&safe); *byte; byte++) {
        if (*byte == '"' || *byte == '\\')
            putc('\\', out);
        putc(*byte, out);
        if (*byte == '&')
            fputs("amp;", out);
    }
    buffer_release(&safe);
}

static double share_of(const struct graph *graph, int64_t value) {
    return fmin(fabs((double)value) / (double)MAX(graph->analysis->kept[SIDE_BASE], 1), 1);
}

static void choose_boxes(struct graph *graph) {
    struct totals totals = {.analysis = graph->analysis};
    totals_fill(&totals, ALL_GROUPS);
    id_vector order = totals_order(&totals, ORDER_TOTAL, SIZE_MAX);
    for (size_t i = 0; i < MIN(order.count, graph->limits.most_functions); i++) {
        const struct row_costs *costs = &totals.rows.items[order.items[i]];
        if (100 * share_of(graph, costs->total[SIDE_BASE]) < graph->limits.least_percent)
            break;
        VECTOR_PUSH(graph->rows, costs->row);
        graph->box_plus_one[costs->row] = (uint32_t)graph->rows.count;
    }
    graph->left_out = order.count - graph->rows.count;
    VECTOR_RELEASE(order);
    totals_release(&totals);
}

static void print_heading(const struct graph *graph) {
    const struct analysis *analysis = graph->analysis;
    struct buffer text = {0};
    run_set_add_side_name(&analysis->run_set, SIDE_BASE, &text);
    buffer_add_text(&text, "   ");
    facts_add_total(analysis, &text);
    query_add_flags(&analysis->query, &text);
    fputs("digraph profile {\nlabelloc=t\nlabeljust=l\nfontname=\"sans-serif\"\nlabel=\"",
          graph->out);
    print_text(graph->out, buffer_span(&text));
    fprintf(graph->out,
            "\\lPercentages are of all. %zu smaller functions are left out; a dotted arrow passes "
            "through some.\\l\"\n"
            "node [shape=box style=filled fontname=\"sans-serif\"]\n"
            "edge [fontname=\"sans-serif\" fontsize=%d]\n",
            graph->left_out, LEAST_FONT);
    buffer_release(&text);
}

static void print_cost(const struct graph *graph, const char *title, int64_t value) {
    fprintf(graph->out, "\\n%s %s %s", title, analysis_format(graph->analysis, (double)value).text,
            percent_format((double)value, (double)graph->analysis->whole[SIDE_BASE]).text);
}

/* The larger its self, the larger its text; the larger its total, the stronger its colour. */
static void print_box(const struct graph *graph, size_t box) {
    const struct callers *function = &graph->direct[box];
    const int64_t self = function->self[SIDE_BASE];
    const int64_t total = function->total[SIDE_BASE];
    fprintf(graph->out, "n%zu [label=\"", box + 1);
    print_text(graph->out, rows_get(&graph->analysis->rows, function->row)->name);
    if (self)
        print_cost(graph, "self", self);
    if (total != self)
        print_cost(graph, "total", total);
    fprintf(graph->out, "%s\" fontsize=%.0f fillcolor=\"%s %.3f 1\"]\n",
            analysis_estimates_total(graph->analysis, function->row) ? ESTIMATE_MARK : "",
            LEAST_FONT + (MOST_FONT - LEAST_FONT) * sqrt(share_of(graph, self)),
            total < 0 ? "0.58" : "0.05", 0.05 + 0.5 * share_of(graph, total));
}

static bool calls_directly(const struct callers *caller, uint32_t callee) {
    for (size_t i = 0; i < caller->callees.count; i++)
        if (caller->callees.items[i].row == callee)
            return true;
    return false;
}

static void print_arrows(const struct graph *graph, size_t box, const edge_vector *callees) {
    for (size_t i = 0; i < callees->count; i++) {
        const struct edge *edge = &callees->items[i];
        const double share = share_of(graph, edge->total[SIDE_BASE]);
        if (!graph->box_plus_one[edge->row] || 100 * share < graph->limits.least_call_percent)
            continue;
        struct buffer marks = {0};
        edge_add_marks(edge, &marks);
        fprintf(graph->out, "n%zu -> n%u [label=\" %s%s\" penwidth=%.1f weight=%.0f%s]\n", box + 1,
                graph->box_plus_one[edge->row],
                analysis_format(graph->analysis, (double)edge->total[SIDE_BASE]).text,
                buffer_text(&marks), 1 + (MOST_PEN - 1) * share, 1 + 100 * share,
                calls_directly(&graph->direct[box], edge->row) ? "" : " style=dotted");
        buffer_release(&marks);
    }
}

/* Hiding the functions that have no box joins their callers to their callees. A table of recorded
 * calls has no stacks to do that in. */
static struct callers *find_arrows(const struct graph *graph) {
    struct analysis narrowed = *graph->analysis;
    struct filtered_run filtered = narrowed.filtered_runs.items[0];
    const size_t frame_count = filtered_run_frame_count(&filtered);
    uint32_t *frame_rows = allocate(frame_count, sizeof *frame_rows);
    for (size_t i = 0; i < frame_count; i++) {
        const uint32_t row = filtered.frame_rows[i];
        frame_rows[i] = graph->box_plus_one[row] || filtered.uses_recorded_calls ? row : ROW_ALL;
    }
    filtered.frame_rows = frame_rows;
    narrowed.filtered_runs = (filtered_run_vector){&filtered, 1, 1};
    struct callers *arrows = allocate_zeroed(graph->rows.count, sizeof *arrows);
    callers_find(&narrowed, ALL_GROUPS, graph->rows.items, graph->rows.count, arrows);
    free(frame_rows);
    return arrows;
}

static bool write_dot(const struct write_request *request) {
    const struct analysis *analysis = request->analysis;
    if (analysis->query.group_by)
        return error_set(request->error, "dot cannot show groups; choose one with --where");
    struct graph graph = {
        analysis, request->limits ? *request->limits : USUAL_GRAPH_LIMITS, request->out,
        .box_plus_one = allocate_zeroed(rows_count(&analysis->rows), sizeof(uint32_t))};
    choose_boxes(&graph);
    graph.direct = allocate_zeroed(graph.rows.count, sizeof *graph.direct);
    callers_find(analysis, ALL_GROUPS, graph.rows.items, graph.rows.count, graph.direct);
    struct callers *arrows = find_arrows(&graph);
    print_heading(&graph);
    for (size_t box = 0; box < graph.rows.count; box++)
        print_box(&graph, box);
    for (size_t box = 0; box < graph.rows.count; box++) {
        print_arrows(&graph, box, &arrows[box].callees);
        callers_release(&arrows[box]);
        callers_release(&graph.direct[box]);
    }
    fputs("}\n", graph.out);
    free(arrows);
    free(graph.direct);
    free(graph.box_plus_one);
    VECTOR_RELEASE(graph.rows);
    return true;
}

const struct writer writer_dot = {
    .name = "dot",
    .summary = "a call graph for Graphviz",
    .extensions = {".dot", ".gv"},
    .is_graph = true,
    .write = write_dot,
};
