/* Reading the chunks in which a trace holds V8 profiles. */
#pragma once

#include "formats/trace/trace.h"

/* Any event may prove to be a chunk. Each that is begun is then kept or discarded. */
struct trace_chunk chunk_begin(const struct trace *trace);
/* Takes the value of "data" in "args". */
void chunk_read_data(struct trace *trace, struct trace_chunk *chunk);
bool chunk_has_nodes(const struct trace *trace, const struct trace_chunk *chunk);
void chunk_keep(struct trace *trace, struct trace_chunk chunk);
void chunk_discard(struct trace *trace, const struct trace_chunk *chunk);
