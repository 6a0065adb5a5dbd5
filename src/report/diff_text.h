#pragma once

#include "report/diff_parts.h"

void diff_print_text(const struct diff_report *diff);
