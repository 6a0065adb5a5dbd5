#include "base/system/next_pages.h"

#include <malloc.h>

enum { LEAST_FILLED_BYTES = 1 << 20 };

void next_pages_add(struct next_pages *pages, const void *items, size_t used_bytes) {
    if (!items || used_bytes < LEAST_FILLED_BYTES)
        return;
    if (pages->is_started) {
        task_finish(&pages->task);
        pages->is_started = false;
        pages->blocks.count = 0;
    }
    VECTOR_PUSH(pages->blocks, (struct filling_block){(char *)items, used_bytes,
                                                      malloc_usable_size((void *)items)});
}

static void provide(void *context) {
    const struct next_pages *pages = context;
    for (size_t i = 0; i < pages->blocks.count; i++)
        pages_provide_next(pages->blocks.items[i]);
}

void next_pages_start(struct next_pages *pages) {
    if (pages->is_started || !pages->blocks.count)
        return;
    pages->is_started = true;
    pages->task = (struct task){.run = provide, .context = pages};
    task_start(&pages->task);
}

void next_pages_provide(struct next_pages *pages) {
    provide(pages);
    next_pages_release(pages);
}

void next_pages_release(struct next_pages *pages) {
    if (pages->is_started)
        task_stop(&pages->task);
    VECTOR_RELEASE(pages->blocks);
    pages->is_started = false;
}
