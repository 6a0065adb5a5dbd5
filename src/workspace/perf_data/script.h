/* Reads a recording through the text of perf script. */
#pragma once

#include "formats/registry.h"

#define PERF_TEXT_FORMAT "perf-script"

/* NULL on failure, which `lacks_perf` may explain. */
struct builder *perf_script_load(const char *input, const struct read_options *options,
                                 struct load_monitor *monitor, bool *lacks_perf,
                                 struct error *error);
