/* Saying what of a trace is not in its profile. */
#pragma once

#include "formats/trace/trace.h"

/* False, with an error, if something is lost under --strict. */
bool trace_report(const struct trace *trace);
