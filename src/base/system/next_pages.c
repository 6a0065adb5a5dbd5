#include "base/system/next_pages.h"

#include <malloc.h>

/* Pages are asked for a step at a time, and at least a step before they are filled. A step is
 * twice what the array last grew by, so that they stay ahead. */
enum { LEAST_FILLED_BYTES = 1 << 20, LEAST_STEP_BYTES = 192 << 10, MOST_STEP_BYTES = 1 << 20 };

struct followed_block {
    struct block_part last_part;
    size_t used_bytes;
};

static struct followed_block *find_block(struct next_pages *pages, const void *items,
                                         size_t used_bytes) {
    for (size_t i = pages->blocks.count; i--;)
        if (pages->blocks.items[i].last_part.block == items)
            return &pages->blocks.items[i];
    VECTOR_PUSH(pages->blocks, (struct followed_block){{.block = (char *)items}, used_bytes});
    return &VECTOR_LAST(pages->blocks);
}

static void finish(struct next_pages *pages) {
    if (!pages->is_started)
        return;
    task_finish(&pages->task);
    pages->is_started = false;
    pages->listed.count = 0;
}

void next_pages_add(struct next_pages *pages, const void *items, size_t used_bytes) {
    if (!items || used_bytes < LEAST_FILLED_BYTES)
        return;
    finish(pages);
    struct followed_block *block = find_block(pages, items, used_bytes);
    const size_t growth = used_bytes - MIN(block->used_bytes, used_bytes);
    const size_t step = MIN(MAX(2 * growth, LEAST_STEP_BYTES), MOST_STEP_BYTES);
    block->used_bytes = used_bytes;
    struct block_part *part = &block->last_part;
    part->block_bytes = malloc_usable_size(part->block);
    if (part->end >= MIN(used_bytes + step, part->block_bytes))
        return;
    part->first = MAX(part->end, used_bytes);
    part->end = MIN(used_bytes + 2 * step, part->block_bytes);
    VECTOR_PUSH(pages->listed, *part);
}

static void provide(void *context) {
    const struct next_pages *pages = context;
    for (size_t i = 0; i < pages->listed.count; i++)
        pages_provide_part(pages->listed.items[i]);
}

void next_pages_start(struct next_pages *pages) {
    if (pages->is_started || !pages->listed.count)
        return;
    pages->is_started = true;
    pages->task = (struct task){.run = provide, .context = pages};
    task_start(&pages->task);
}

void next_pages_provide(struct next_pages *pages) {
    provide(pages);
    pages->listed.count = 0;
}

void next_pages_release(struct next_pages *pages) {
    finish(pages);
    VECTOR_RELEASE(pages->listed);
    VECTOR_RELEASE(pages->blocks);
}
