#pragma once

#include "report/report.h"

/* Fails for a profile without time. */
bool report_growth(const struct report *report, struct error *error);
