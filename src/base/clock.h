/* The system's clocks, in nanoseconds. Allocating reads one, so this may depend on nothing. */
#pragma once

#include <stdint.h>
#include <time.h>

#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

static inline int64_t clock_read_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

/* The processor time that the calling thread has had. */
static inline int64_t thread_time_ns(void) {
    return clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
}
