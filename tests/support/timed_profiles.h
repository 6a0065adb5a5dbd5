/* Profiles with time, written into the scratch folder. Each function returns the path. */
#pragma once

#include "tests/support/harness.h"

/* 40 seconds of rows from 2024-01-02T03:04:00Z. In each, service shop spends 10ms in main;work.
 * In seconds 20 to 24, service cart also spends 50ms in main;spike. */
const char *timed_spike(void);

enum { LEAK_SNAPSHOTS = 20, LEAK_TAGS = 50, LEAK_BYTES_PER_SNAPSHOT = 40 << 10 };

/* A folder of heap snapshots, a minute apart, whose names sort against their times. Function fN
 * allocates under tag tN, between 1 and 3MB, give or take 256kB in each snapshot. Tag t17 leaks,
 * t3 holds 8MB more in the 16th snapshot only, and t9 is gone after the 10th. */
const char *timed_leak(uint64_t seed);

/* One snapshot, `minute` minutes after 2024-01-02T03:00:00Z: `value` of `type` in one function. */
const char *timed_snapshot(const char *name, int minute, const char *type, int value);
