/* Who ran what, and when: one run's samples by time, for all its threads and for each. */
#pragma once

#include "query/time/holders.h"
#include "query/time/threads.h"
#include "query/time/timeline.h"
#include "query/time/tracks.h"

enum lane_kind { LANE_ALL, LANE_PROCESS, LANE_THREAD, LANE_KIND_COUNT };

struct lane {
    enum lane_kind kind;
    uint32_t track; /* an index of the processes or the threads; 0 for all */
};

struct activity {
    const struct analysis *analysis; /* borrowed */
    const struct filtered_run *filtered;
    struct holder *holders; /* by node */
    bool has_exact_lengths; /* else a sample's length, if it has one, is only its period */

    /* The rest only where time is continuous. */
    struct threads threads;
    /* Those of threads and processes have no tracks where they would say nothing new. */
    struct tracks tracks[LANE_KIND_COUNT];
    uint64_t clock_step_ns; /* all times are multiples of it */
};

/* Borrows what timeline_analyse made. */
const struct activity *activity_new(const struct analysis *over_time, size_t run);
void activity_free(const struct activity *activity);

/* Where the last sample ends. */
int64_t activity_end_ns(const struct activity *activity);

enum { MOST_WORKS = 3 };

/* What a lane ran most, charged as in holders.h. */
struct works {
    struct work_share {
        uint32_t row;
        double size;
    } top[MOST_WORKS]; /* the largest first */
    size_t count;
    struct work_share leaf; /* where the stacks of the first end most */
};

/* False if the range holds more than about `most` samples, or the task was cancelled. */
bool activity_find_works(const struct activity *activity, struct lane lane, struct time_range range,
                         size_t most, struct works *works);
