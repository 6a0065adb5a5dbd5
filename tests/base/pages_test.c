#include "base/pages.h"
#include "tests/support/harness.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KIB = 1 << 10, PAGE_BYTES = 4 * KIB, HEAP_BYTES = 32768 * KIB };

/* A mapping stands for malloc's heap, which a sanitizer replaces. */
struct heap {
    char *start;
    size_t used_bytes;
};

/* Kilobytes that have pages, after each step. */
struct trial {
    struct heap heap;
    size_t after_small, after_large, after_help, after_foreign, after_many;
};

static void take(struct heap *heap, size_t kib) {
    pages_provide_heap(heap->start + heap->used_bytes, 0, kib * KIB);
    heap->used_bytes += kib * KIB;
}

static size_t present_kib(const struct heap *heap) {
    static unsigned char states[HEAP_BYTES / PAGE_BYTES];
    size_t count = 0;
    if (mincore(heap->start, HEAP_BYTES, states) != 0)
        return SIZE_MAX;
    for (size_t i = 0; i < sizeof states; i++)
        count += states[i] & 1;
    return count * PAGE_BYTES / KIB;
}

static void help(void) {
    while (pages_provide_ahead())
        continue;
}

/* On a new thread, which has no heap yet. */
static void *fill_heap(void *context) {
    struct trial *trial = context;
    struct heap *heap = &trial->heap;
    pages_start();
    take(heap, 100);
    trial->after_small = present_kib(heap);
    take(heap, 3000);
    trial->after_large = present_kib(heap);
    help();
    trial->after_help = present_kib(heap);
    pages_provide_heap(heap->start + HEAP_BYTES - (size_t)1000 * KIB, 0, KIB);
    help();
    trial->after_foreign = present_kib(heap);
    while (heap->used_bytes < (size_t)30000 * KIB) {
        take(heap, 100);
        help();
    }
    trial->after_many = present_kib(heap);
    return NULL;
}

TEST(a_small_heap_gets_pages_for_its_small_blocks_and_few_more) {
    char *start =
        mmap(NULL, HEAP_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(start, MAP_FAILED);
    madvise(start, HEAP_BYTES, MADV_NOHUGEPAGE);
    if (getpagesize() != PAGE_BYTES || madvise(start, PAGE_BYTES, MADV_POPULATE_WRITE) != 0)
        skip_because("the kernel does not provide pages of 4 KB on request");
    start[0] = 'x';
    struct trial trial = {.heap.start = start};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fill_heap, &trial), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_in_range(trial.after_small, 100, 200);
    assert_in_range(trial.after_large - trial.after_small, 0, 100);
    assert_in_range(trial.after_help - trial.after_large, 400, 600);
    assert_int_equal(trial.after_foreign, trial.after_help);
    /* The first 16 MB, without the large block: huge pages are tried from there on. */
    assert_in_range(trial.after_many, 12000, 16384 - 2900);
    assert_int_equal(start[0], 'x');
    munmap(start, HEAP_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_heap_gets_pages_for_its_small_blocks_and_few_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
