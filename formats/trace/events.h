/* One event, from JSON to its place in the trace. */
#pragma once

#include "formats/trace/trace.h"

/* Takes one value. An event that is unfinished when the reader fails leaves nothing behind. */
void trace_read_event(struct trace *trace);
/* Counts the value last taken as one that lacks what it needs. */
void trace_count_malformed(struct trace *trace);
