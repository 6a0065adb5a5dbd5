#include "base/pages.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>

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
    KEPT_FREE_BYTES = 128 << 20,
};

static atomic_bool are_dear;
/* Each thread has a heap of its own. Its next huge page is tried once blocks have reached this. */
static _Thread_local uintptr_t heap_mark;

void pages_start(void) {
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_BYTES);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, HEAP_STEP_BYTES);
}

void pages_favour_reuse(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
}

static int64_t thread_time_ns(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static bool is_dear_to_touch(char *page) {
    const int64_t start_ns = thread_time_ns();
    madvise(page, PAGE_BYTES, MADV_POPULATE_WRITE);
    return thread_time_ns() - start_ns > DEAR_NS;
}

/* A small profile never comes as far as the first huge page. */
static bool follow_heap(char *end) {
    if (!heap_mark)
        heap_mark = (uintptr_t)end + HUGE_PAGE_BYTES / 2;
    if ((uintptr_t)end - heap_mark > LARGEST_REUSED_BYTES || are_dear)
        return false;
    char *next = end + -(uintptr_t)end % HUGE_PAGE_BYTES;
    heap_mark = (uintptr_t)next;
    madvise(next, HEAP_STEP_BYTES, MADV_HUGEPAGE);
    if (is_dear_to_touch(next)) {
        are_dear = true;
        madvise(next, HEAP_STEP_BYTES, MADV_NOHUGEPAGE);
    }
    return true;
}

void pages_offer_huge(void *block, size_t held_bytes, size_t bytes) {
    if (follow_heap((char *)block + bytes) || bytes < HUGE_PAGE_BYTES)
        return;
    if (bytes > LARGEST_REUSED_BYTES)
        malloc_trim(0); /* what is free there cannot serve for this, and would add to the peak */
    char *start = (char *)block - (uintptr_t)block % PAGE_BYTES;
    const size_t length = malloc_usable_size(block) + (uintptr_t)block % PAGE_BYTES;
    if (!are_dear) {
        madvise(start, length, MADV_HUGEPAGE);
        const size_t first_new = held_bytes + -((uintptr_t)block + held_bytes) % HUGE_PAGE_BYTES;
        if (first_new + HUGE_PAGE_BYTES <= bytes && is_dear_to_touch((char *)block + first_new))
            are_dear = true;
    }
    if (are_dear)
        madvise(start, length, MADV_NOHUGEPAGE);
}

void pages_provide(void *start, size_t bytes) {
    const size_t offset = (uintptr_t)start % PAGE_BYTES;
    if (bytes >= LEAST_PROVIDED_BYTES)
        madvise((char *)start - offset, offset + bytes, MADV_POPULATE_WRITE);
}
