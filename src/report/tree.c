#include "report/tree.h"

#include "query/results/calltree.h"
#include "report/records.h"

/* Past this, depth is given as a number, so that output stays linear in a very deep stack. */
enum { DEEPEST_INDENT = 60 };

static void print_call(const struct report *report, const struct call *call) {
    char suffix[48];
    const int used =
        call->repeats > 1 ? snprintf(suffix, sizeof suffix, " (x%u)", call->repeats) : 0;
    snprintf(suffix + used, sizeof suffix - (size_t)used, "%s",
             call->is_inlined ? " (inline)" : "");
    fprintf(report->out, "%9s %6s %9s  %*s", report_value(report, call->total[SIDE_BASE]).text,
            report_share(report, call->total[SIDE_BASE]).text,
            report_value(report, call->self[SIDE_BASE]).text,
            2 * (int)MIN(call->depth - 1, DEEPEST_INDENT), "");
    if (call->depth > DEEPEST_INDENT + 1)
        fprintf(report->out, "[%u] ", call->depth - 1);
    report_print_name(report, rows_get(&report->analysis->rows, call->row)->name, suffix);
}

static void write_call(const struct analysis *analysis, const struct call *call,
                       struct records *records) {
    records_integer(records, call->depth - 1);
    records_text(records, rows_get(&analysis->rows, call->row)->name);
    records_decimal(records, analysis_decimal(analysis, call->self[SIDE_BASE]));
    records_decimal(records, analysis_decimal(analysis, call->total[SIDE_BASE]));
    records_bool(records, call->is_inlined);
    records_integer(records, call->repeats);
}

void report_tree(const struct report *report, bool is_inverted, double least_percent) {
    static const char *const keys[] = {"depth", "name", "flat", "cum", "inlined", "repeats"};
    const struct analysis *analysis = report->analysis;
    struct json_writer json;
    struct records records = {0};
    if (report->format == REPORT_JSON)
        report_open_json(report, &json);
    if (report->format == REPORT_TEXT) {
        report_print_heading(report);
        fprintf(report->out, "%9s %6s %9s  name\n", "total", "total%", "self");
    } else {
        records = records_begin(report->out, report->format == REPORT_JSON ? &json : NULL, "rows",
                                keys, COUNT_OF(keys));
    }
    struct calltree *tree = calltree_new(analysis, is_inverted);
    const double least = least_percent / 100 * (double)analysis->kept[SIDE_BASE];
    size_t shown = 0;
    size_t left_out = 0;
    for (uint32_t id = calltree_next(tree, CALL_ROOT); id != NO_CALL && !ferror(report->out);) {
        const bool is_shown =
            shown < report->limit && (double)calltree_get(tree, id).size[SIDE_BASE] >= least;
        if (is_shown) {
            const struct call call = calltree_open(tree, id);
            if (report->format == REPORT_TEXT)
                print_call(report, &call);
            else
                write_call(analysis, &call, &records);
        }
        shown += is_shown;
        left_out += !is_shown;
        id = is_shown ? calltree_next(tree, id) : calltree_skip(tree, id);
    }
    if (report->format == REPORT_TEXT && left_out)
        fprintf(report->out, "%28s(%zu branches left out; --min-percent 0 -n 0 shows all)\n", "",
                left_out);
    records_end(&records);
    if (report->format == REPORT_JSON)
        json_close_object(&json);
    calltree_free(tree);
}
