/* How another thread sees the progress of a load, and stops it. */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

struct profile;

struct load_monitor {
    _Atomic uint64_t bytes_read;
    _Atomic uint64_t bytes_expected; /* 0 if unknown */
    _Atomic int64_t answer_due_ns; /* on the monotonic clock, while a server is recording; else 0 */
    atomic_bool cancelled;
    int cancel_fd; /* becomes readable on cancellation */

    /* The rest belongs to the loading thread. */
    bool follow;    /* the end of a file is only a pause */
    bool is_prompt; /* reading the source never waits for a producer */
    int source_fd;  /* -1 unless the source is a pipe or a followed file */
    /* What has been read so far, if the format can be shown as it arrives. */
    const struct profile *growing;
    /* If set, runs before each read from a pipe or followed file, when `growing` is consistent.
     * Returns the milliseconds after which to run again should nothing arrive, or -1. */
    int (*on_pause)(struct load_monitor *monitor);
    void *context;
};

void monitor_init(struct load_monitor *monitor);
void monitor_release(struct load_monitor *monitor);
void monitor_cancel(struct load_monitor *monitor);
/* False, with an error, once cancelled. */
bool monitor_check(const struct load_monitor *monitor, struct error *error);
/* Waits until `fd` (-1 for none) can be read, the time is up (-1 for never) or the load is
 * cancelled. True in the first case. */
bool monitor_wait(const struct load_monitor *monitor, int fd, int timeout_ms);
