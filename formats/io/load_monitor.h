/* How another thread sees the progress of a load, and what has been read so far. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct profile;

/* Starts zeroed. */
struct load_monitor {
    _Atomic uint64_t bytes_read;
    _Atomic uint64_t bytes_expected; /* 0 if unknown */
    _Atomic int64_t answer_due_ns; /* on the monotonic clock, while a server is recording; else 0 */

    /* The rest belongs to the loading thread. */
    bool follow;    /* the end of a file is only a pause */
    bool is_prompt; /* reading the source never waits for a producer */
    bool is_live;   /* the source is a pipe or a followed file */
    int source_fd;  /* of a live source */
    /* What has been read so far, if the format can be shown as it arrives. */
    const struct profile *growing;
    /* If set, runs before each read from a pipe or followed file, when `growing` is consistent.
     * Returns the milliseconds after which to run again should nothing arrive, or -1. */
    int (*on_pause)(struct load_monitor *monitor);
    /* The same for a file that is simply long. */
    void (*on_progress)(struct load_monitor *monitor);
    void *context;
};

/* From 0 to 1, and 0 if the length is unknown. */
static inline double load_monitor_progress(const struct load_monitor *monitor) {
    const uint64_t expected = monitor->bytes_expected;
    const uint64_t read = monitor->bytes_read;
    return !expected ? 0 : read < expected ? (double)read / (double)expected : 1;
}
