#pragma once

#include "report/report.h"

/* The callers and callees of each function that matches, the costliest first. It is an error that
 * none does. */
bool report_callers(const struct report *report, const char *pattern, struct error *error);
