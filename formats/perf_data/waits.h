/* Works out how long threads were off the CPU, from when they left it and when they came back. */
#pragma once

#include "formats/perf_data/charges.h"

struct perf_wait {
    uint64_t start;      /* 0 while the thread runs */
    uint64_t first_seen; /* when it was sampled since, in case its return is not recorded */
    uint32_t cpu;
    bool has_stack; /* one was kept since the thread last came back */
};

/* Start with {.charges}. */
struct perf_waits {
    struct perf_charges *charges;
    enum {
        WAITS_UNKNOWN,
        WAITS_FROM_SAMPLES, /* of sched_switch, which name the thread that comes next */
        WAITS_FROM_RECORDS, /* of --switch-events */
    } source;
    bool has_clock; /* that samples threads as they run */
    VECTOR(struct perf_wait) of_thread;
    uint64_t last_time;
    uint64_t count, count_estimated, count_without_stack;
};

/* Decides what the events allow. Call it before the first record, and whenever they change. */
void perf_waits_prepare(struct perf_waits *waits, const struct perf_preamble *preamble);

void perf_waits_see_sample(struct perf_waits *waits, const struct perf_thread *thread,
                           const struct perf_fields *sample, uint32_t stack);
void perf_waits_see_switch(struct perf_waits *waits, const struct perf_thread *thread,
                           const struct perf_fields *trailer, bool is_leaving);
/* For any other sign that the thread is running, such as its exit. */
void perf_waits_see_running(struct perf_waits *waits, const struct perf_thread *thread,
                            uint64_t time);

/* Ends the waits that outlast the recording, and says how far the times can be trusted. */
void perf_waits_finish(struct perf_waits *waits);
void perf_waits_release(struct perf_waits *waits);
