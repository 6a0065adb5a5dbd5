/* A comparison as text, Markdown, TSV or JSON. */
#pragma once

#include "query/culprits.h"
#include "report/report.h"

struct diff_report {
    struct report report;
    struct comparison *comparison; /* of all groups; the report sorts its rows */
    enum cost order;
    culprit_vector culprits;
    string_vector warnings; /* text and TSV leave these to the caller */
    bool has_gate;
    const char *gate_failure; /* NULL unless it failed */
};

void report_diff(const struct diff_report *diff);
