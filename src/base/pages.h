/* Advice to the kernel, which takes some twenty times as long to provide a new page as we take to
 * fill it. None of it changes what memory holds, so a refusal does no harm. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Sets malloc up so that all but the largest blocks share pages, which are then used again.
 * It is for the main thread. */
void pages_start(void);
/* The same for large blocks too, at the cost of a higher peak. It suits a program that is asked
 * many questions of one profile. */
void pages_favour_reuse(void);

/* A zeroed block for free to take, whose pages take no memory until they are written; or NULL. */
void *pages_map(size_t bytes);
/* As realloc. A block that becomes large gets a mapping of its own, which then grows without being
 * copied to new pages. */
void *pages_resize(void *block, size_t held_bytes, size_t bytes);

/* For a block from malloc that has just grown from `held_bytes`, or is new. A small heap gets its
 * pages many at a time, which takes half as long as a fault for each. */
void pages_provide_heap(void *block, size_t held_bytes, size_t bytes);
/* For a thread that has nothing to do: gets a few of those early. False if none are wanted. */
bool pages_provide_ahead(void);

/* For such a block too.
 *
 * Huge pages spare the big arrays most of their page faults and TLB misses. But a virtual machine
 * may hand its free ones back to its host, and a new one then costs several times as much as the
 * small pages that it stands for. So they are used for as long as they prove cheap. */
void pages_offer_huge(void *block, size_t held_bytes, size_t bytes);

/* Asks at once for pages that are about to be written, which is cheaper than a fault for each. */
void pages_provide(void *start, size_t bytes);

/* Of a block from malloc, in bytes. */
struct block_part {
    char *block;
    size_t block_bytes; /* all that malloc gave */
    size_t first, end;
};

/* The same for the next part of a large block that is being filled. */
void pages_provide_part(struct block_part part);
