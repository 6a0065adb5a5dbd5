#include "formats/perf_data/time_queue.h"

enum { BLOCK_BYTES = 256 << 10, FETCH_AHEAD = 1024, LINE_BYTES = 64, LINES_FETCHED = 3 };

struct time_block {
    size_t holders; /* its runs, and the queue while it is being filled */
    uint32_t used;
    char bytes[BLOCK_BYTES + 2 * FETCH_AHEAD];
};

/* Precedes each record in a block. */
struct entry {
    uint64_t time;
    uint64_t arrival_and_length;
};

enum { LENGTH_BITS = 16 };

static struct entry entry_at(const struct time_block *block, uint32_t offset) {
    struct entry entry;
    memcpy(&entry, block->bytes + offset, sizeof entry);
    return entry;
}

static struct time_stamp stamp_of(struct entry entry) {
    return (struct time_stamp){entry.time, entry.arrival_and_length >> LENGTH_BITS};
}

static bool is_before(const struct time_run *a, const struct time_run *b) {
    return stamp_is_before(a->stamp, b->stamp);
}

static void let_go(struct time_queue *queue, struct time_block *block) {
    if (block && !--block->holders)
        VECTOR_PUSH(queue->spare_blocks, block);
}

static void close_run(struct time_queue *queue) {
    if (!queue->open.block)
        return;
    size_t at = queue->heap.count;
    VECTOR_PUSH(queue->heap, queue->open);
    struct time_run *heap = queue->heap.items;
    for (; at && is_before(&queue->open, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = queue->open;
    queue->open.block = NULL;
}

static void start_block(struct time_queue *queue) {
    close_run(queue);
    let_go(queue, queue->filling);
    queue->filling = queue->spare_blocks.count
                         ? queue->spare_blocks.items[--queue->spare_blocks.count]
                         : allocate(1, sizeof *queue->filling);
    queue->filling->holders = 1;
    queue->filling->used = 0;
}

void time_queue_add(struct time_queue *queue, struct time_stamp stamp, struct span record) {
    const struct entry entry = {stamp.time, stamp.arrival << LENGTH_BITS | record.length};
    const uint32_t size = (uint32_t)(sizeof entry + record.length);
    if (!queue->filling || queue->filling->used + size > BLOCK_BYTES)
        start_block(queue);
    struct time_block *block = queue->filling;
    if (!queue->open.block || stamp.time < queue->last_time) {
        close_run(queue);
        queue->open = (struct time_run){stamp, block, block->used, 0};
        block->holders++;
    }
    memcpy(block->bytes + block->used, &entry, sizeof entry);
    memcpy(block->bytes + block->used + sizeof entry, record.data, record.length);
    queue->open.end = block->used += size;
    queue->last_time = stamp.time;
    queue->held_bytes += record.length;
}

/* Puts a run where it belongs, in place of the heap's first. */
static void sink(struct time_queue *queue, struct time_run run) {
    struct time_run *heap = queue->heap.items;
    size_t at = 0;
    for (size_t child = 1; child < queue->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->heap.count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &run))
            break;
        heap[at] = heap[child];
    }
    heap[at] = run;
}

struct time_stamp time_queue_first(struct time_queue *queue) {
    close_run(queue);
    return queue->heap.count ? queue->heap.items[0].stamp : STAMP_NEVER;
}

bool time_queue_take(struct time_queue *queue, struct time_stamp limit,
                     bool (*take)(void *context, uint64_t time, struct span record),
                     void *context) {
    close_run(queue);
    struct time_run run = queue->heap.items[0];
    bool ok = true;
    do {
        const char *bytes = run.block->bytes + run.next;
        const uint16_t length = (uint16_t)entry_at(run.block, run.next).arrival_and_length;
        /* Records have left the nearest caches by the time they are taken. */
        for (size_t line = 0; line < LINES_FETCHED; line++)
            __builtin_prefetch(bytes + FETCH_AHEAD + line * LINE_BYTES);
        ok = take(context, run.stamp.time, (struct span){bytes + sizeof(struct entry), length});
        run.next += (uint32_t)sizeof(struct entry) + length;
        queue->held_bytes -= length;
        run.stamp = run.next < run.end ? stamp_of(entry_at(run.block, run.next)) : STAMP_NEVER;
    } while (ok && stamp_is_before(run.stamp, limit));
    if (run.next == run.end) {
        let_go(queue, run.block);
        run = queue->heap.items[--queue->heap.count];
    }
    sink(queue, run);
    return ok;
}

void time_queue_release(struct time_queue *queue) {
    close_run(queue);
    for (size_t i = 0; i < queue->heap.count; i++)
        let_go(queue, queue->heap.items[i].block);
    let_go(queue, queue->filling);
    for (size_t i = 0; i < queue->spare_blocks.count; i++)
        free(queue->spare_blocks.items[i]);
    VECTOR_RELEASE(queue->spare_blocks);
    VECTOR_RELEASE(queue->heap);
}
