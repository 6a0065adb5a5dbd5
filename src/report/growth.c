#include "report/growth.h"

#include "base/text.h"
#include "base/units.h"
#include "model/type_kind.h"
#include "query/time/growth.h"
#include "query/time/sparkline.h"
#include "report/records.h"

#include <math.h>

enum { MOST_COLUMNS = 240, MOST_ROWS = 10000, SPARKLINE_WIDTH = 20 };

static void print_growths(const struct report *report, const struct timeline *timeline,
                          const struct growths *growths) {
    const struct filtered_run *filtered = timeline->filtered;
    const bool is_cumulative =
        type_kind_of(filtered->profile, filtered->measure.type) == TYPE_CUMULATIVE;
    struct buffer sparkline = {0};
    report_print_heading(report);
    if (is_cumulative)
        fprintf(
            report->out,
            "%s is cumulative, so these are trends in what each snapshot adds to the one before.\n",
            timeline->analysis->type.name);
    if (!growths->ranked.count)
        fputs(timeline->count > 1 ? "Nothing grows.\n"
              : is_cumulative     ? "Growth needs more than two snapshots.\n"
                                  : "Growth needs more than one snapshot, or a longer time.\n",
              report->out);
    else
        fprintf(report->out, "%9s %6s %9s %9s  %-*s  name\n", "growth", "steady", "first", "last",
                (int)MIN(timeline->count, SPARKLINE_WIDTH), timeline->count > 4 ? "trend" : "");
    for (size_t i = 0; i < growths->ranked.count; i++) {
        const struct growth *growth = &growths->ranked.items[i];
        buffer_clear(&sparkline);
        sparkline_add(&sparkline, growth->points, timeline->count, SPARKLINE_WIDTH);
        fprintf(report->out, "%9s %5.0f%% %9s %9s  %s  ",
                analysis_format(report->analysis, growth->rise).text, 100 * growth->steadiness,
                report_value(report, growth->points[0]).text,
                report_value(report, growth->points[timeline->count - 1]).text,
                buffer_text(&sparkline));
        text_print_safe(report->out, growth->row->name);
        fputs(growth->through ? "  through " : "", report->out);
        report_print_name(report, growth->through ? growth->through->name : SPAN(""), "");
    }
    buffer_release(&sparkline);
}

static void write_name(struct records *records, const struct row *row) {
    if (row)
        records_text(records, row->name);
    else
        records_null(records);
}

static void write_growths(const struct report *report, const struct timeline *timeline,
                          const struct growths *growths) {
    static const char *const keys[] = {"name", "kind",   "growth",  "steadiness", "first",
                                       "last", "origin", "through", "leaf"};
    const struct analysis *analysis = timeline->analysis;
    struct json_writer json;
    if (report->format == REPORT_JSON)
        report_open_json(report, &json);
    struct records records = records_begin(
        report->out, report->format == REPORT_JSON ? &json : NULL, "rows", keys, COUNT_OF(keys));
    for (size_t i = 0; i < growths->ranked.count; i++) {
        const struct growth *growth = &growths->ranked.items[i];
        const struct row *row = growth->row;
        records_text(&records, row->name);
        records_text(&records, row->role == ROW_GROUP ? SPAN("label") : SPAN("function"));
        records_double(&records, round(growth->rise) / (double)power_of_ten(analysis->type.places));
        records_double(&records, round(growth->steadiness * 1000) / 1000);
        records_decimal(&records, analysis_decimal(analysis, growth->points[0]));
        records_decimal(&records, analysis_decimal(analysis, growth->points[timeline->count - 1]));
        if (row->role == ROW_GROUP)
            records_null(&records);
        else
            records_text(&records, span_of(origin_names[row->origin]));
        write_name(&records, growth->through);
        write_name(&records, growth->leaf);
    }
    records_end(&records);
    if (report->format == REPORT_JSON)
        json_close_object(&json);
}

bool report_growth(const struct report *report, struct error *error) {
    const struct analysis *over_time = timeline_analyse(report->analysis, MOST_COLUMNS, error);
    if (!over_time)
        return false;
    const struct timeline *timeline =
        timeline_new(over_time, 0, MOST_COLUMNS, report->analysis->filtered_runs.items[0].range);
    const struct growths *growths = growths_new(timeline, MIN(report->limit, MOST_ROWS));
    (report->format == REPORT_TEXT ? print_growths : write_growths)(report, timeline, growths);
    growths_free(growths);
    timeline_free(timeline);
    analysis_free(over_time);
    return true;
}
