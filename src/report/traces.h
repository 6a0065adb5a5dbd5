#pragma once

#include "report/report.h"

/* Whole stacks, the costliest first, with their labels. */
void report_traces(const struct report *report);
