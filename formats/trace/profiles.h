/* From the chunks of a trace to V8 profiles, and from those to samples. */
#pragma once

#include "formats/trace/trace.h"

bool trace_add_profiles(struct trace *trace);
