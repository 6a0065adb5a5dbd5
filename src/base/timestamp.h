/* Points in time, as nanoseconds since 1970 UTC. */
#pragma once

#include "base/clock.h"
#include "base/decimal.h"

#define NANOSECONDS_PER_MILLISECOND INT64_C(1000000)
#define NANOSECONDS_PER_MICROSECOND INT64_C(1000)

/* ISO 8601: a date, then optionally 'T' or a space, a time with any fraction, and a zone.
 * Without a zone it is UTC. */
bool timestamp_parse(struct span text, int64_t *time_ns);

/* "2024-01-02T03:04:05Z", with a fraction if there is one. */
struct short_text timestamp_format(int64_t time_ns);

int64_t timestamp_now(void);
/* For measuring intervals. */
int64_t monotonic_ns(void);
