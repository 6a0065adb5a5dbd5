#include "base/pages.h"

#include "base/clock.h"
#include "base/spare_blocks.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 4096,
    HUGE_PAGE_BYTES = 2 << 20,
    /* Clearing one takes a tenth of this, and faulting in as many small ones about half. */
    DEAR_NS = 1500000,
    LEAST_PROVIDED_BYTES = 64 << 10,
};

enum {
    LARGEST_REUSED_BYTES = 32 << 20, /* the most that malloc allows */
    HEAP_STEP_BYTES = 32 << 20,
    /* Of a heap, and of a block. Smaller ones would not repay a huge page that proves dear. */
    FIRST_SMALL_BYTES = 16 << 20,
    LEAST_HUGE_BLOCK_BYTES = 4 << 20,
    LEAST_BYTES_TO_TRIM = 8 << 20,
    KEPT_FREE_BYTES = 128 << 20,
};

enum {
    STEP_BYTES = 64 << 10,
    HELPER_STEP_BYTES = 32 << 10, /* it takes no task meanwhile */
    GROWTH_DIVISOR = 4,           /* a heap is taken to grow by a quarter yet */
    MOST_AHEAD_BYTES = 512 << 10,
    LARGEST_FILLED_BYTES = 640 << 10, /* a larger block is often room that is never used */
};

static atomic_bool are_dear, favours_reuse;
/* Each thread has a heap of its own. Its next huge page is tried once blocks have reached this. */
static _Thread_local uintptr_t heap_mark;

/* Until then it is given small pages. Threads that wait get the main one's for it. */
static _Thread_local struct small_heap {
    char *start;
    char *_Atomic provided_end, *_Atomic wanted_end;
} own_heap;
static struct small_heap *main_heap;

void pages_start(void) {
    main_heap = &own_heap;
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_BYTES);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, HEAP_STEP_BYTES);
}

void pages_favour_reuse(void) {
    if (atomic_exchange(&favours_reuse, true))
        return;
    spare_blocks_end();
    mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
}

/* malloc maps only what its heap has no room for, and a mapping that shrinks remains one. */
void *pages_map(size_t bytes) {
    void *roomy = calloc(bytes + 2 * (size_t)HEAP_STEP_BYTES, 1);
    void *mapped = roomy ? realloc(roomy, bytes) : NULL;
    if (mapped)
        return mapped;
    free(roomy);
    return calloc(bytes, 1);
}

void *pages_resize(void *block, size_t held_bytes, size_t bytes) {
    if (!held_bytes || held_bytes >= HUGE_PAGE_BYTES || bytes < HUGE_PAGE_BYTES || favours_reuse)
        return realloc(block, bytes);
    void *mapped = pages_map(bytes);
    if (!mapped)
        return NULL;
    pages_provide(mapped, held_bytes);
    memcpy(mapped, block, held_bytes);
    free(block);
    return mapped;
}

static void populate(char *first, const char *end) {
    first -= (uintptr_t)first % PAGE_BYTES;
    madvise(first, (size_t)(end - first), MADV_POPULATE_WRITE);
}

static char *next_huge_page(char *address) {
    return address + -(uintptr_t)address % HUGE_PAGE_BYTES;
}

/* The whole of it, since a mapping that is split can no longer be moved as it grows. */
static void advise_block(void *block, size_t usable_bytes, int advice) {
    const size_t offset = (uintptr_t)block % PAGE_BYTES;
    madvise((char *)block - offset, offset + usable_bytes, advice);
}

/* Takes the huge pages that start in a range, until one proves dear. */
static void try_huge_pages(char *from, const char *end) {
    for (char *page = next_huge_page(from); page < end && !are_dear; page += HUGE_PAGE_BYTES) {
        const int64_t start_ns = thread_time_ns();
        populate(page, page + PAGE_BYTES);
        if (thread_time_ns() - start_ns > DEAR_NS)
            are_dear = true;
    }
}

/* False unless the block is past the mark. An everyday profile never comes as far as the first. */
static bool follow_heap(char *block, size_t bytes) {
    char *end = block + bytes;
    if (!heap_mark)
        heap_mark = (uintptr_t)end + FIRST_SMALL_BYTES;
    if ((uintptr_t)end - heap_mark > LARGEST_REUSED_BYTES)
        return false;
    char *next = next_huge_page(end);
    heap_mark = (uintptr_t)next;
    if (!are_dear)
        madvise(next, HEAP_STEP_BYTES, MADV_HUGEPAGE);
    try_huge_pages(block, next + 1);
    if (are_dear)
        madvise(next_huge_page(block), bytes + HEAP_STEP_BYTES, MADV_NOHUGEPAGE);
    return true;
}

void pages_provide_heap(void *block, size_t held_bytes, size_t bytes) {
    struct small_heap *heap = &own_heap;
    const bool is_filled = bytes <= LARGEST_FILLED_BYTES;
    if (!heap->start && !held_bytes && is_filled)
        heap->provided_end = heap->start = block;
    char *end = (char *)block + bytes;
    /* This is vast for a block of another heap. */
    const size_t heap_bytes = (uintptr_t)end - (uintptr_t)heap->start;
    if (!heap->start || heap_bytes > FIRST_SMALL_BYTES - MOST_AHEAD_BYTES - STEP_BYTES)
        return;
    char *first = heap->provided_end;
    if (end > first) {
        heap->provided_end = end + STEP_BYTES;
        populate(is_filled ? first : end, end + STEP_BYTES);
    }
    const size_t likely_bytes = heap_bytes / GROWTH_DIVISOR;
    char *wanted_end = end + (likely_bytes < MOST_AHEAD_BYTES ? likely_bytes : MOST_AHEAD_BYTES);
    if ((uintptr_t)wanted_end > (uintptr_t)heap->wanted_end)
        heap->wanted_end = wanted_end;
}

bool pages_provide_ahead(void) {
    if (!main_heap)
        return false;
    char *first = main_heap->provided_end;
    if (!first || (uintptr_t)first >= (uintptr_t)main_heap->wanted_end)
        return false;
    if (atomic_compare_exchange_strong(&main_heap->provided_end, &first, first + HELPER_STEP_BYTES))
        populate(first, first + HELPER_STEP_BYTES);
    return true;
}

void pages_offer_huge(void *block, size_t held_bytes, size_t bytes) {
    /* What is free in the heap has not served for this, and would add to the peak. */
    if (bytes - held_bytes >= LEAST_BYTES_TO_TRIM && bytes > held_bytes && !favours_reuse)
        malloc_trim(0);
    if (follow_heap(block, bytes) || bytes < LEAST_HUGE_BLOCK_BYTES)
        return;
    if (!are_dear)
        advise_block(block, malloc_usable_size(block), MADV_HUGEPAGE);
    /* A block that grows may never use all its room, so only its first new page is tried. */
    const size_t tried =
        held_bytes && held_bytes + HUGE_PAGE_BYTES < bytes ? held_bytes + HUGE_PAGE_BYTES : bytes;
    try_huge_pages((char *)block + held_bytes, (char *)block + tried);
    if (are_dear)
        advise_block(block, malloc_usable_size(block), MADV_NOHUGEPAGE);
}

static bool is_present(char *address) {
    unsigned char state = 0;
    return mincore(address - (uintptr_t)address % PAGE_BYTES, 1, &state) == 0 && state & 1;
}

/* Asking for pages that are there is hardly cheaper, and blocks are used from their start. */
void pages_provide(void *start, size_t bytes) {
    if (bytes >= LEAST_PROVIDED_BYTES && !is_present((char *)start + bytes - PAGE_BYTES))
        populate(start, (char *)start + bytes);
}

/* This is also where the later huge pages of an array that grows are tried. */
void pages_provide_part(struct block_part part) {
    char *first = part.block + part.first;
    if (next_huge_page(first) < part.block + part.end) {
        try_huge_pages(first, part.block + part.end);
        if (are_dear)
            advise_block(part.block, part.block_bytes, MADV_NOHUGEPAGE);
    }
    pages_provide(first, part.end - part.first);
}
