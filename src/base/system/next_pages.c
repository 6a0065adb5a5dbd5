#include "base/system/next_pages.h"

#include <malloc.h>

/* Pages are asked for a step at a time, and at least a step before they are filled. */
enum { LEAST_FILLED_BYTES = 1 << 20, STEP_BYTES = 192 << 10 };

static struct block_part *last_part_of(struct next_pages *pages, const void *items) {
    for (size_t i = pages->last_parts.count; i--;)
        if (pages->last_parts.items[i].block == items)
            return &pages->last_parts.items[i];
    VECTOR_PUSH(pages->last_parts, (struct block_part){.block = (char *)items});
    return &VECTOR_LAST(pages->last_parts);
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
    struct block_part *part = last_part_of(pages, items);
    part->block_bytes = malloc_usable_size(part->block);
    if (part->end >= MIN(used_bytes + STEP_BYTES, part->block_bytes))
        return;
    part->first = MAX(part->end, used_bytes);
    part->end = MIN(used_bytes + 2 * (size_t)STEP_BYTES, part->block_bytes);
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
    VECTOR_RELEASE(pages->last_parts);
}
