/* Reads the records of a file, a pipe or all the parts of a folder, and replays them in order of
 * time. */
#pragma once

#include "formats/perf_data/replay.h"
#include "formats/perf_data/source.h"

/* The first source is the reader's own. Each is read to its end or its flaw. */
bool perf_merge(struct perf_replay *replay, struct perf_source *sources, size_t count);
