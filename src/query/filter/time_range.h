/* --since and --until, and what they mean for a gauge. */
#pragma once

#include "model/indexed_profile.h"

struct time_point {
    enum { TIME_ABSOLUTE, TIME_FROM_START, TIME_FROM_END } origin;
    int64_t offset_ns;
};

bool time_point_parse(const char *text, struct time_point *point, struct error *error);

/* The end is excluded. */
struct time_range {
    int64_t since_ns, until_ns;
};
#define ALL_TIME ((struct time_range){INT64_MIN, INT64_MAX})

#define NO_GAP ((struct time_range){0, 0})

static inline bool time_range_is_empty(struct time_range range) {
    return range.until_ns <= range.since_ns;
}

static inline struct time_range time_range_overlap(struct time_range a, struct time_range b) {
    return (struct time_range){MAX(a.since_ns, b.since_ns), MIN(a.until_ns, b.until_ns)};
}

/* Narrows `*range` to the bounds, either of which may be NULL. */
bool time_range_narrow(struct time_range *range, const struct indexed_profile *indexed,
                       const char *since, const char *until, struct error *error);

static inline bool time_range_holds(struct time_range range, int64_t time_ns) {
    return time_ns >= range.since_ns && time_ns < range.until_ns;
}

/* The one that a level is read from: a peak in the range, or else the last. */
const struct snapshot *time_range_shown_snapshot(struct time_range range,
                                                 const struct profile *profile);
/* The last snapshot in the range, or NULL. */
const struct snapshot *time_range_last_snapshot(struct time_range range,
                                                const struct profile *profile);

/* The sum of the durations of the snapshots in the range; 0 if that overflows. */
int64_t time_range_snapshots_ns(struct time_range range, const struct profile *profile);

/* Whether a cumulative type of a series holds, in this range, what was counted before the series
 * began. How long that took is not known. */
bool time_range_reaches_back(struct time_range range, const struct profile *profile, uint32_t type);

/* Whether each sample counts in the range; NULL if all do. A gauge counts only its latest reading:
 * the last snapshot of a series, or else the last one of each stack and label set. */
bool *time_range_select(struct time_range range, const struct profile *profile, uint32_t type,
                        bool every_reading);
/* The same for what lies in the range and not in the gap. */
bool *time_range_select_around(struct time_range range, struct time_range gap,
                               const struct profile *profile, uint32_t type, bool every_reading);
