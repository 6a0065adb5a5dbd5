/* A line on standard error that shows how a long load is going, if that is a terminal. */
#pragma once

#include "formats/io/load_monitor.h"

/* NULL if there is nowhere to show it. */
struct progress *progress_start(const struct load_monitor *monitor);
/* Clears the line. */
void progress_stop(struct progress *progress);
