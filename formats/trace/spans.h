/* From the spans of a thread to its stacks. */
#pragma once

#include "formats/trace/trace.h"

/* Adds one sample for each uninterrupted piece of a span's self time, and frees the spans. */
bool trace_add_spans(struct trace *trace, struct trace_thread *thread);
