/* Puts records in the order of their times.
 *
 * perf copies each CPU's buffer out in turn, so records come in long rising runs. These are kept as
 * they came, and merged as they are taken. A zeroed queue is empty. */
#pragma once

#include "base/span.h"
#include "base/vector.h"

struct time_stamp {
    uint64_t time;
    uint64_t arrival; /* orders records of the same time */
};

/* After that of any record. */
#define STAMP_NEVER ((struct time_stamp){UINT64_MAX, UINT64_MAX})

static inline bool stamp_is_before(struct time_stamp a, struct time_stamp b) {
    return a.time != b.time ? a.time < b.time : a.arrival < b.arrival;
}

struct time_run {
    struct time_stamp stamp; /* of its next record */
    struct time_block *block;
    uint32_t next, end; /* offsets in the block */
};

struct time_queue {
    VECTOR(struct time_run) heap;
    struct time_run open; /* the run that records are joining; not in the heap */
    uint64_t last_time;   /* in that run */
    struct time_block *filling;
    VECTOR(struct time_block *) spare_blocks;
    size_t held_bytes;
};

/* Copies the record, which has less than 64 KiB. Arrivals must rise. */
void time_queue_add(struct time_queue *queue, struct time_stamp stamp, struct span record);

/* Of the earliest record, or STAMP_NEVER. */
struct time_stamp time_queue_first(struct time_queue *queue);

/* Gives `take` the earliest record, which must exist, and those after it in its run that are before
 * `limit`. It stops as soon as `take` fails, which must leave the queue alone. */
bool time_queue_take(struct time_queue *queue, struct time_stamp limit,
                     bool (*take)(void *context, uint64_t time, struct span record), void *context);

void time_queue_release(struct time_queue *queue);
