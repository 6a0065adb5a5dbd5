#pragma once

#include "check/results.h"
#include "report/report.h"

/* As REPORT_TEXT, REPORT_JSON or REPORT_JUNIT. */
void report_check(const struct check_results *results, enum report_format format, FILE *out);

/* What check_capture gave, as an expected_profile.json. */
void report_captured(const struct expectations *expectations, FILE *out);
