#pragma once

#include "report/report.h"

/* The limit applies to the values of each key. */
void report_labels(const struct report *report);
