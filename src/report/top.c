#include "report/top.h"

#include "report/records.h"

static void print_rows(const struct report *report, const struct totals *totals,
                       const id_vector *shown) {
    static const char *const marks[] = {
        "", "", [INLINED_ALWAYS] = " (inline)", [INLINED_SOMETIMES] = " (partial-inline)"};
    const size_t count = shown->count;
    fprintf(report->out, "%9s %6s %9s %6s  name\n", "self", "self%", "total", "total%");
    for (size_t i = 0; i < count; i++) {
        const struct row_costs *costs = &totals->rows.items[shown->items[i]];
        fprintf(report->out, "%9s %6s %9s %6s  ", report_value(report, costs->self[SIDE_BASE]).text,
                report_share(report, costs->self[SIDE_BASE]).text,
                report_value(report, costs->total[SIDE_BASE]).text,
                report_share(report, costs->total[SIDE_BASE]).text);
        report_print_name(report, rows_get(&report->analysis->rows, costs->row)->name,
                          analysis_estimates_total(report->analysis, costs->row)
                              ? ESTIMATE_MARK
                              : marks[costs->inlining]);
    }
    if (count < totals->rows.count)
        fprintf(report->out, "%35s(%zu more; -n 0 shows all)\n", "", totals->rows.count - count);
}

static void print_group(const struct report *report, const struct totals *totals,
                        const id_vector *shown, const struct group_total *group,
                        struct buffer *name) {
    if (name->length) {
        buffer_printf(name, "   %s %s", report_value(report, group->total[SIDE_BASE]).text,
                      report_share(report, group->total[SIDE_BASE]).text);
        report_print_name(report, buffer_span(name), "");
    }
    print_rows(report, totals, shown);
}

/* Never so when grouped. */
static bool has_estimates(const struct analysis *analysis) {
    return analysis->filtered_runs.items[0].recorded_totals != NULL;
}

static void write_group(const struct report *report, const struct totals *totals,
                        const id_vector *shown, struct span group, struct records *records) {
    const struct analysis *analysis = report->analysis;
    for (size_t i = 0; i < shown->count; i++) {
        const struct row_costs *costs = &totals->rows.items[shown->items[i]];
        const struct row *row = rows_get(&analysis->rows, costs->row);
        records_text(records, row->name);
        records_decimal(records, analysis_decimal(analysis, costs->self[SIDE_BASE]));
        records_decimal(records, analysis_decimal(analysis, costs->total[SIDE_BASE]));
        if (analysis->query.group_by)
            records_text(records, group);
        if (row->file.length && analysis->query.granularity < BY_BINARY)
            records_text(records, row->file);
        else
            records_null(records);
        records_text(records, span_of(origin_names[row->origin]));
        if (has_estimates(analysis))
            records_bool(records, analysis_estimates_total(analysis, costs->row));
    }
}

/* Returns how many. */
static size_t drop_small(struct totals *totals, double least) {
    const size_t count = totals->rows.count;
    totals->rows.count = 0;
    for (size_t i = 0; i < count; i++)
        if ((double)magnitude(totals->rows.items[i].total[SIDE_BASE]) >= least)
            totals->rows.items[totals->rows.count++] = totals->rows.items[i];
    return count - totals->rows.count;
}

void report_top(const struct report *report, enum total_order order, double least_percent) {
    static const char *const keys[] = {"name", "flat", "cum", "file", "origin", "estimated"};
    static const char *const grouped_keys[] = {"name", "flat", "cum", "group", "file", "origin"};
    const struct analysis *analysis = report->analysis;
    struct json_writer json;
    struct records records = {0};
    if (report->format == REPORT_JSON)
        report_open_json(report, &json);
    if (report->format == REPORT_TEXT)
        report_print_heading(report);
    else
        records =
            records_begin(report->out, report->format == REPORT_JSON ? &json : NULL, "rows",
                          analysis->query.group_by ? grouped_keys : keys,
                          analysis->query.group_by ? COUNT_OF(grouped_keys)
                                                   : COUNT_OF(keys) - !has_estimates(analysis));

    group_totals groups = group_totals_new(analysis);
    struct totals totals = {.analysis = analysis};
    struct buffer name = {0};
    for (size_t i = 0; i < groups.count && !ferror(report->out); i++) {
        totals_fill(&totals, groups.items[i].group);
        const size_t dropped =
            drop_small(&totals, least_percent / 100 * (double)analysis->kept[SIDE_BASE]);
        id_vector shown = totals_order(&totals, order, report->limit);
        buffer_clear(&name);
        analysis_add_group_name(analysis, groups.items[i].group, &name);
        if (report->format == REPORT_TEXT && i)
            putc('\n', report->out);
        if (report->format == REPORT_TEXT)
            print_group(report, &totals, &shown, &groups.items[i], &name);
        else
            write_group(report, &totals, &shown, buffer_span(&name), &records);
        if (report->format == REPORT_TEXT && dropped)
            fprintf(report->out, "%35s(%zu with a total under %g%%)\n", "", dropped, least_percent);
        VECTOR_RELEASE(shown);
    }
    records_end(&records);
    if (report->format == REPORT_JSON)
        json_close_object(&json);
    buffer_release(&name);
    totals_release(&totals);
    VECTOR_RELEASE(groups);
}
