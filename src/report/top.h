#pragma once

#include "query/results/totals.h"
#include "report/report.h"

/* The limit applies to each group. */
void report_top(const struct report *report, enum total_order order, double least_percent);
