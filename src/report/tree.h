#pragma once

#include "report/report.h"

/* The calls in preorder, leaving out those below `least_percent` of what the filters keep. */
void report_tree(const struct report *report, bool is_inverted, double least_percent);
