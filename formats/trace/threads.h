/* The threads of a trace, and the samples that are added for them. */
#pragma once

#include "formats/trace/trace.h"

/* `pid` and `tid` are strings, and 0 if absent. The thread moves when another is added. */
struct trace_thread *trace_thread(struct trace *trace, uint32_t pid, uint32_t tid);
/* The thread's labels, once all names are known, and one more unless its string `text` is 0. */
uint32_t trace_labels(struct trace *trace, const struct trace_thread *thread, const char *key,
                      uint32_t text);
/* The frame that has only this name. */
uint32_t trace_frame(struct trace *trace, struct span name);

/* Widens the time that the profile covers. */
void trace_cover(struct trace *trace, int64_t start_ns, int64_t end_ns);
/* Sorts the samples of one sampler. Each lasts until the next, and the last until `end_ns`. */
bool trace_add_samples(struct trace *trace, uint32_t labels, trace_samples *samples,
                       int64_t end_ns);
