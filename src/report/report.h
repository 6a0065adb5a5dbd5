/* What all reports share. */
#pragma once

#include "base/json_writer.h"
#include "query/analysis.h"

enum report_format { REPORT_TEXT, REPORT_TSV, REPORT_JSON, REPORT_MARKDOWN, REPORT_JUNIT };

struct report {
    const struct analysis *analysis;
    enum report_format format;
    FILE *out;
    size_t limit;     /* on rows; SIZE_MAX for none */
    bool is_relative; /* percentages are of what the filters keep, not of the whole */
    enum basis basis;
};

/* The lines that open a text report: the input, its type and total, and what the filters keep. */
void report_print_heading(const struct report *report);
/* Opens the outermost object with "type", "unit", "total" and "filtered_total", and "estimated"
 * if its figures are. */
void report_open_json(const struct report *report, struct json_writer *json);

struct short_text report_value(const struct report *report, int64_t value);
struct short_text report_share(const struct report *report, int64_t value);
/* Prints text from a profile and ends the line. */
void report_print_name(const struct report *report, struct span name, const char *suffix);
