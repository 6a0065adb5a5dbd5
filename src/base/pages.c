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

static atomic_bool are_dear;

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

void pages_offer_huge(void *block, size_t held_bytes, size_t bytes) {
    if (bytes < HUGE_PAGE_BYTES)
        return;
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
