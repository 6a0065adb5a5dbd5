#include "formats/io/read_ahead.h"

#include "base/memory.h"

#include <pthread.h>

enum { BLOCKS = 8, BLOCKS_HELD = 2, BLOCK_BYTES = 448 << 10 };

struct read_ahead {
    struct stream *stream;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    char *memory;
    struct read_block blocks[BLOCKS];
    size_t filled, taken; /* blocks since the start */
    bool stopping;
    struct error error;
};

static void *fill_blocks(void *argument) {
    struct read_ahead *ahead = argument;
    for (bool more = true; more;) {
        struct read_block *block = &ahead->blocks[ahead->filled % BLOCKS];
        block->length =
            ahead->stream->read(ahead->stream, block->bytes, BLOCK_BYTES, &ahead->error);
        block->began_member = ahead->stream->began_member;
        pthread_mutex_lock(&ahead->lock);
        ahead->filled++;
        pthread_cond_signal(&ahead->changed);
        while (!ahead->stopping && ahead->filled - ahead->taken >= BLOCKS - BLOCKS_HELD)
            pthread_cond_wait(&ahead->changed, &ahead->lock);
        more = block->length > 0 && !ahead->stopping;
        pthread_mutex_unlock(&ahead->lock);
    }
    return NULL;
}

struct read_ahead *read_ahead_start(struct stream *stream) {
    struct read_ahead *ahead = allocate(1, sizeof *ahead);
    *ahead = (struct read_ahead){
        .stream = stream,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .memory = allocate(BLOCKS, READ_AHEAD_MARGIN + BLOCK_BYTES),
    };
    for (size_t i = 0; i < BLOCKS; i++)
        ahead->blocks[i].bytes =
            ahead->memory + i * (READ_AHEAD_MARGIN + BLOCK_BYTES) + READ_AHEAD_MARGIN;
    if (pthread_create(&ahead->thread, NULL, fill_blocks, ahead) == 0)
        return ahead;
    free(ahead->memory);
    free(ahead);
    return NULL;
}

struct read_block read_ahead_take(struct read_ahead *ahead, struct error *error) {
    pthread_mutex_lock(&ahead->lock);
    while (ahead->taken == ahead->filled)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    const struct read_block block = ahead->blocks[ahead->taken++ % BLOCKS];
    /* Waking the reader for several blocks at once costs fewer system calls. */
    if (ahead->filled - ahead->taken <= BLOCKS_HELD)
        pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    if (block.length < 0)
        *error = ahead->error;
    return block;
}

void read_ahead_stop(struct read_ahead *ahead) {
    if (!ahead)
        return;
    pthread_mutex_lock(&ahead->lock);
    ahead->stopping = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    pthread_join(ahead->thread, NULL);
    free(ahead->memory);
    free(ahead);
}
