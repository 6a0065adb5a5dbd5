#include "formats/io/read_ahead.h"

#include "base/memory.h"
#include "base/pages.h"
#include "base/pool.h"

#include <pthread.h>

/* Readers share a block out among the threads, so it grows with them. */
enum { BLOCKS = 6, BLOCKS_HELD = 2, BLOCK_BYTES_A_THREAD = 960 << 10, MOST_THREADS = 8 };

struct read_ahead {
    struct stream *stream;
    struct task task; /* fills the wanted blocks and ends, so that it never holds a place idle */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    char *memory;
    size_t block_bytes;
    struct read_block blocks[BLOCKS];
    size_t wanted, filled, taken; /* blocks since the start */
    bool is_filling;              /* the task has the stream */
    bool has_ended;
    struct error error;
};

/* Returns whether the task is to go on. */
static bool fill_block(struct read_ahead *ahead) {
    struct read_block *block = &ahead->blocks[ahead->filled % BLOCKS];
    if (ahead->filled < BLOCKS)
        pages_provide(block->bytes, ahead->block_bytes);
    block->length =
        ahead->stream->read(ahead->stream, block->bytes, ahead->block_bytes, &ahead->error);
    block->began_member = ahead->stream->began_member;
    pthread_mutex_lock(&ahead->lock);
    ahead->filled++;
    ahead->has_ended = block->length <= 0;
    ahead->is_filling &= !ahead->has_ended && ahead->filled < ahead->wanted;
    const bool goes_on = ahead->is_filling;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    return goes_on;
}

static void fill_blocks(void *ahead) {
    while (fill_block(ahead))
        continue;
}

struct read_ahead *read_ahead_start(struct stream *stream, size_t most_block_bytes) {
    struct read_ahead *ahead = allocate(1, sizeof *ahead);
    const size_t block_bytes =
        MIN(MIN(pool_threads(), MOST_THREADS) * BLOCK_BYTES_A_THREAD, most_block_bytes);
    *ahead = (struct read_ahead){
        .stream = stream,
        .task = {.run = fill_blocks, .context = ahead},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .memory = allocate(BLOCKS, READ_AHEAD_MARGIN + block_bytes),
        .block_bytes = block_bytes,
        .wanted = BLOCKS - BLOCKS_HELD,
        .is_filling = true,
    };
    for (size_t i = 0; i < BLOCKS; i++)
        ahead->blocks[i].bytes =
            ahead->memory + i * (READ_AHEAD_MARGIN + block_bytes) + READ_AHEAD_MARGIN;
    task_start(&ahead->task);
    return ahead;
}

static void refill_from(struct read_ahead *ahead, size_t most_ready) {
    pthread_mutex_lock(&ahead->lock);
    if (ahead->filled - ahead->taken <= most_ready)
        ahead->wanted = ahead->taken + BLOCKS - BLOCKS_HELD;
    const bool needs_more =
        !ahead->is_filling && !ahead->has_ended && ahead->filled < ahead->wanted;
    ahead->is_filling |= needs_more;
    pthread_mutex_unlock(&ahead->lock);
    if (needs_more) {
        task_finish(&ahead->task);
        task_start(&ahead->task);
    }
}

void read_ahead_fill(struct read_ahead *ahead) {
    refill_from(ahead, BLOCKS - BLOCKS_HELD - 1);
}

struct read_block read_ahead_take(struct read_ahead *ahead, struct error *error) {
    pthread_mutex_lock(&ahead->lock);
    while (ahead->taken == ahead->filled) {
        if (ahead->is_filling && !task_withdraw(&ahead->task)) {
            pthread_cond_wait(&ahead->changed, &ahead->lock);
            continue;
        }
        ahead->is_filling = false;
        pthread_mutex_unlock(&ahead->lock);
        fill_block(ahead);
        pthread_mutex_lock(&ahead->lock);
    }
    const struct read_block block = ahead->blocks[ahead->taken++ % BLOCKS];
    pthread_mutex_unlock(&ahead->lock);
    /* Waking a thread for several blocks at once costs fewer system calls. */
    refill_from(ahead, 1);
    if (block.length < 0)
        *error = ahead->error;
    return block;
}

void read_ahead_stop(struct read_ahead *ahead) {
    if (!ahead)
        return;
    task_stop(&ahead->task);
    free(ahead->memory);
    free(ahead);
}
