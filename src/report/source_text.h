/* A listing as people read it. */
#pragma once

#include "query/source/listing.h"
#include "report/report.h"

void source_text_heading(const struct report *report);
void source_text_print(const struct report *report, const struct listing *listing);
