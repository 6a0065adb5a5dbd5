/* The line that starts a sample of `perf script`. Every field is optional:
 *
 *     comm pid/tid [cpu] misc time: period event: payload address symbol (binary)
 */
#pragma once

#include "formats/common/perf_frame.h"

struct perf_header {
    struct span task;  /* all that precedes the time, period and event */
    struct span event; /* with its modifiers, without its colon */
    struct span payload;
    int64_t time_ns; /* or NO_TIME */
    uint64_t period;
    bool has_period;
    /* Without call graphs, the sampled instruction is on this line. */
    bool has_frame;
    struct perf_frame frame;
};

struct perf_task {
    struct span comm, pid, tid, cpu;
};

/* Any line parses, at worst as a bare command. */
struct perf_header perf_header_parse(struct span line);
struct perf_task perf_task_parse(struct span task);

/* Whether the line is a sample even if no frames follow it. */
bool perf_header_stands_alone(const struct perf_header *header);
/* Whether `line` has perf's layout and no more than a header, as all lines do without the field ip.
 */
bool perf_header_is_bare(const struct perf_header *header, struct span line);
/* Whether it is a record other than a sample, as from --show-task-events. */
bool perf_header_is_sideband(const struct perf_header *header);
