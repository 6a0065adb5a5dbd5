#pragma once

#include "report/diff_parts.h"

void diff_print_markdown(const struct diff_report *diff);
