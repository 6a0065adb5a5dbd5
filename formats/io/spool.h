/* Random access to an input that lacks it, through a temporary file that has no name. */
#pragma once

#include "formats/io/input.h"
#include "formats/io/load_monitor.h"

/* Consumes the rest of the input, and gives a stream of it; NULL on failure. */
struct stream *spool_input(struct input *input, struct load_monitor *monitor, struct error *error);
