/* Series that gain snapshots while they are watched. Each runs until its task is cancelled. */
#pragma once

#include "workspace/load.h"

struct snapshot_source {
    const char *input;
    const struct load_options *options;
    struct load_monitor *monitor;
    /* Takes over the series so far, or hears why there is no new one. */
    void (*announce)(void *context, struct builder *series, const struct error *failure);
    /* Hears when loading starts and ends. */
    void (*set_working)(void *context, bool is_working);
    void *context;
};

/* Loads the input again and again, keeping the last `history` results. A file is loaded only once
 * it has changed; a source that filters by time gives its whole range, which replaces the last. */
void snapshots_poll(const struct snapshot_source *source, int64_t every_ns, size_t history);
