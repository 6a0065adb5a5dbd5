/* Calls in order of time, by thread. */
#pragma once

#include "query/chart/chart.h"
#include "report/report.h"

/* The report's limit is on threads. Text is drawn `width` columns wide. */
void report_chart(const struct report *report, const struct chart *chart, int width);
