#pragma once

#include "report/report.h"

void report_info(const struct report *report);
