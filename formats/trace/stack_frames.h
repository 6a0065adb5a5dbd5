/* The other way to hold samples, which Hermes uses: the top-level "samples" and "stackFrames". */
#pragma once

#include "formats/trace/trace.h"

/* Each takes the value of its member. */
void trace_read_samples(struct trace *trace);
void trace_read_stack_frames(struct trace *trace);

bool trace_add_thread_samples(struct trace *trace, struct trace_thread *thread);
