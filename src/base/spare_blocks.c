#include "base/spare_blocks.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_BLOCKS = 3 };

static struct {
    pthread_mutex_t lock;
    void *blocks[MOST_BLOCKS];
    size_t count, room;
} spare = {PTHREAD_MUTEX_INITIALIZER, .room = MOST_BLOCKS};

void spare_block_give(void *block) {
    if (malloc_usable_size(block) >= LEAST_SPARE_BYTES) {
        pthread_mutex_lock(&spare.lock);
        if (spare.count < spare.room) {
            spare.blocks[spare.count++] = block;
            block = NULL;
        }
        pthread_mutex_unlock(&spare.lock);
    }
    free(block);
}

static size_t misfit(void *block, size_t bytes) {
    const size_t held_bytes = malloc_usable_size(block);
    return held_bytes > bytes ? held_bytes - bytes : bytes - held_bytes;
}

void *spare_block_take(size_t bytes) {
    pthread_mutex_lock(&spare.lock);
    size_t best = 0;
    for (size_t i = 1; i < spare.count; i++)
        if (misfit(spare.blocks[i], bytes) < misfit(spare.blocks[best], bytes))
            best = i;
    void *block = spare.count ? spare.blocks[best] : NULL;
    if (block)
        spare.blocks[best] = spare.blocks[--spare.count];
    pthread_mutex_unlock(&spare.lock);
    return block;
}

void spare_blocks_free(void) {
    for (void *block = spare_block_take(0); block; block = spare_block_take(0))
        free(block);
}

void spare_blocks_end(void) {
    pthread_mutex_lock(&spare.lock);
    spare.room = 0;
    pthread_mutex_unlock(&spare.lock);
    spare_blocks_free();
}
