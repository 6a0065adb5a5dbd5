/* Has a free thread ask for the pages that large arrays are about to fill, so that the one which
 * fills them does not stop at each. It may move or free them meanwhile, as this is only advice. */
#pragma once

#include "base/pages.h"
#include "base/pool.h"
#include "base/vector.h"

/* A zeroed one is ready for use. It stays where it is until it is released. */
struct next_pages {
    VECTOR(struct block_part) listed;
    VECTOR(struct followed_block) blocks; /* all that have been listed */
    struct task task;
    bool is_started;
};

/* Lists what comes next in a block from malloc, if that is large and it is time to. */
void next_pages_add(struct next_pages *pages, const void *items, size_t used_bytes);
#define NEXT_PAGES_ADD(pages, items, count) next_pages_add(pages, items, (count) * sizeof *(items))

void next_pages_start(struct next_pages *pages);
/* In place of ever starting, asks for them here. */
void next_pages_provide(struct next_pages *pages);
void next_pages_release(struct next_pages *pages);
