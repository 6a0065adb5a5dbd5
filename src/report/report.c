#include "report/report.h"

#include "base/text.h"
#include "base/units.h"
#include "query/results/facts.h"

struct short_text report_value(const struct report *report, int64_t value) {
    return analysis_format(report->analysis, (double)value);
}

struct short_text report_share(const struct report *report, int64_t value) {
    return percent_format((double)value,
                          (double)(report->is_relative ? report->analysis->kept
                                                       : report->analysis->whole)[SIDE_BASE]);
}

void report_print_name(const struct report *report, struct span name, const char *suffix) {
    text_print_safe(report->out, name);
    fprintf(report->out, "%s\n", suffix);
}

void report_print_heading(const struct report *report) {
    const struct analysis *analysis = report->analysis;
    struct buffer line = {0};
    run_set_add_side_name(&analysis->run_set, SIDE_BASE, &line);
    buffer_add_text(&line, "   ");
    facts_add_total(analysis, &line);
    buffer_add_text(&line, "   ");
    facts_add_extent(&analysis->filtered_runs.items[0], &line);
    report_print_name(report, span_trim(buffer_span(&line)), "");
    buffer_release(&line);
    if (query_is_filtered(&analysis->query))
        fprintf(
            report->out, "The filters keep %s, %s of all. Percentages are of %s.\n",
            report_value(report, analysis->kept[SIDE_BASE]).text,
            percent_format((double)analysis->kept[SIDE_BASE], (double)analysis->whole[SIDE_BASE])
                .text,
            report->is_relative ? "what they keep" : "all");
    putc('\n', report->out);
}

void report_open_json(const struct report *report, struct json_writer *json) {
    const struct analysis *analysis = report->analysis;
    *json = (struct json_writer){.out = report->out};
    json_open_object(json, NULL);
    json_write_text(json, "type", analysis->type.name);
    json_write_text(json, "unit", analysis->type.unit);
    json_write_decimal(json, "total", analysis_decimal(analysis, analysis->whole[SIDE_BASE]));
    json_write_decimal(json, "filtered_total",
                       analysis_decimal(analysis, analysis->kept[SIDE_BASE]));
    if (analysis_caveat(analysis, report->basis))
        json_write_bool(json, "estimated", true);
}
