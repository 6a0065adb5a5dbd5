/* Puts records in the order of their times, and keeps the order of those with the same time.
 *
 * perf copies each CPU's buffer out in turn, so records come in long rising runs. These are kept as
 * they came, and merged as they are taken. A zeroed queue is empty. */
#pragma once

#include "base/span.h"
#include "base/vector.h"

struct time_run {
    uint64_t time;   /* of its next record */
    uint64_t serial; /* runs that came earlier have lower ones */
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
    uint64_t latest_taken;
    uint64_t latecomers; /* records that were added after a later one had been taken */
};

/* Copies the record, which has at most 64 KiB. */
void time_queue_add(struct time_queue *queue, uint64_t time, struct span record);
/* Takes the earliest record, unless it is later than `latest`. It lasts until another is added. */
bool time_queue_take(struct time_queue *queue, uint64_t latest, struct span *record);
void time_queue_release(struct time_queue *queue);
