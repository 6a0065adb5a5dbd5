#include "report/callers.h"

#include "base/units.h"
#include "query/results/callers.h"
#include "query/results/matching.h"
#include "query/results/totals.h"
#include "report/records.h"

struct listing {
    const struct report *report;
    struct records records;
    struct buffer group;
};

static void print_edges(const struct report *report, const struct callers *callers,
                        const edge_vector *edges, const char *arrow) {
    for (size_t i = 0; i < edges->count; i++) {
        const struct edge *edge = &edges->items[i];
        const int64_t total = edge->total[SIDE_BASE];
        struct buffer marks = {0};
        edge_add_marks(edge, &marks);
        fprintf(report->out, "%9s %6s of it   %s ", report_value(report, total).text,
                percent_format((double)total, (double)callers->total[SIDE_BASE]).text, arrow);
        report_print_name(report, rows_get(&report->analysis->rows, edge->row)->name,
                          buffer_text(&marks));
        buffer_release(&marks);
    }
}

static void print_function(const struct report *report, const struct callers *callers) {
    char *self =
        string_format("%s   self %s %s",
                      analysis_estimates_total(report->analysis, callers->row) ? ESTIMATE_MARK : "",
                      report_value(report, callers->self[SIDE_BASE]).text,
                      report_share(report, callers->self[SIDE_BASE]).text);
    print_edges(report, callers, &callers->callers, "from");
    fprintf(report->out, "%9s %6s %s ", report_value(report, callers->total[SIDE_BASE]).text,
            report_share(report, callers->total[SIDE_BASE]).text,
            report->is_relative ? "of kept" : "of all ");
    report_print_name(report, rows_get(&report->analysis->rows, callers->row)->name, self);
    print_edges(report, callers, &callers->callees, "to  ");
    putc('\n', report->out);
    free(self);
}

/* Never so when grouped. */
static bool has_counts(const struct analysis *analysis) {
    return analysis->filtered_runs.items[0].uses_recorded_calls;
}

static void write_row(struct listing *listing, uint32_t function, const char *relation,
                      const struct edge *edge) {
    const struct analysis *analysis = listing->report->analysis;
    records_text(&listing->records, rows_get(&analysis->rows, function)->name);
    records_text(&listing->records, span_of(relation));
    records_text(&listing->records, rows_get(&analysis->rows, edge->row)->name);
    records_decimal(&listing->records, analysis_decimal(analysis, edge->total[SIDE_BASE]));
    if (analysis->query.group_by)
        records_text(&listing->records, buffer_span(&listing->group));
    if (!has_counts(analysis))
        return;
    if (edge->count[SIDE_BASE])
        records_integer(&listing->records, edge->count[SIDE_BASE]);
    else
        records_null(&listing->records);
    records_bool(&listing->records, edge->is_estimate);
}

static void write_function(struct listing *listing, const struct callers *callers) {
    const uint32_t row = callers->row;
    write_row(
        listing, row, "cum",
        &(struct edge){row,
                       {callers->total[SIDE_BASE]},
                       .is_estimate = analysis_estimates_total(listing->report->analysis, row)});
    write_row(listing, row, "flat", &(struct edge){row, .total = {callers->self[SIDE_BASE]}});
    for (size_t i = 0; i < callers->callers.count; i++)
        write_row(listing, row, "caller", &callers->callers.items[i]);
    for (size_t i = 0; i < callers->callees.count; i++)
        write_row(listing, row, "callee", &callers->callees.items[i]);
}

static void list_group(struct listing *listing, uint32_t group, const id_vector *rows) {
    const struct report *report = listing->report;
    struct callers *results = allocate_zeroed(rows->count, sizeof *results);
    callers_find(report->analysis, group, rows->items, rows->count, results);
    buffer_clear(&listing->group);
    analysis_add_group_name(report->analysis, group, &listing->group);
    for (size_t i = 0; i < rows->count; i++) {
        const bool is_present = results[i].total[SIDE_BASE] || results[i].self[SIDE_BASE];
        if (is_present && report->format == REPORT_TEXT && listing->group.length)
            report_print_name(report, buffer_span(&listing->group), "");
        if (is_present && report->format == REPORT_TEXT)
            print_function(report, &results[i]);
        else if (is_present)
            write_function(listing, &results[i]);
        callers_release(&results[i]);
    }
    free(results);
}

bool report_callers(const struct report *report, const char *pattern, struct error *error) {
    static const char *const keys[] = {"function", "relation", "name", "total", "group"};
    static const char *const counted_keys[] = {"function", "relation", "name",
                                               "total",    "calls",    "estimated"};
    const bool is_counted = has_counts(report->analysis);
    id_vector rows = {0};
    if (!matching_functions(report->analysis, pattern, &rows, error)) {
        VECTOR_RELEASE(rows);
        return false;
    }
    const size_t left_out = rows.count - MIN(rows.count, report->limit);
    rows.count -= left_out;
    struct json_writer json;
    struct listing listing = {.report = report};
    if (report->format == REPORT_JSON)
        report_open_json(report, &json);
    if (report->format == REPORT_TEXT)
        report_print_heading(report);
    else
        listing.records =
            records_begin(report->out, report->format == REPORT_JSON ? &json : NULL, "rows",
                          is_counted ? counted_keys : keys,
                          is_counted ? COUNT_OF(counted_keys)
                                     : COUNT_OF(keys) - !report->analysis->query.group_by);
    group_totals groups = group_totals_new(report->analysis);
    for (size_t i = 0; i < groups.count; i++)
        list_group(&listing, groups.items[i].group, &rows);
    if (report->format == REPORT_TEXT && left_out)
        fprintf(report->out, "(%zu more functions match; -n 0 shows all)\n", left_out);
    records_end(&listing.records);
    if (report->format == REPORT_JSON)
        json_close_object(&json);
    buffer_release(&listing.group);
    VECTOR_RELEASE(groups);
    VECTOR_RELEASE(rows);
    return true;
}
