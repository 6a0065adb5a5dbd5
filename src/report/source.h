#pragma once

#include "query/source/listing_fill.h"
#include "report/report.h"

/* The lines of each function that matches, the costliest first. It is an error that none does. */
bool report_source(const struct report *report, const char *pattern, struct source_finder finder,
                   struct error *error);
