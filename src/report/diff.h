/* A comparison as text, Markdown, TSV or JSON. */
#pragma once

#include "report/diff_parts.h"

void report_diff(const struct diff_report *diff);
