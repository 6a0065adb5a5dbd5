#include "base/memory.h"

#include "base/pages.h"
#include "base/spare_blocks.h"

#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MIB = 1 << 20, CHECKED_BYTES = MIB, BYTES_BEFORE_FINDING = 8 * MIB };

static size_t limit_bytes = SIZE_MAX;
static size_t (*limit_finder)(void);
static void (*_Atomic restore_hook)(void);

void memory_set_limit(size_t bytes) {
    limit_bytes = bytes;
}

void memory_find_limit_by(size_t (*find)(void)) {
    limit_finder = find;
}

void end_program_after(void (*restore)(void)) {
    restore_hook = restore;
}

void end_program(const char *message) {
    /* A second thread must not end the program while the first is restoring. */
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_ending))
        pause();
    void (*const restore)(void) = restore_hook;
    if (restore)
        restore();
    fprintf(stderr, "profview: %s\n", message);
    _exit(2);
}

void memory_exhausted(void) {
    end_program("out of memory");
}

static size_t resident_bytes(void) {
    char text[128] = "";
    FILE *statm = fopen("/proc/self/statm", "re");
    if (!statm)
        return 0;
    const char *second = fgets(text, sizeof text, statm) ? strchr(text, ' ') : NULL;
    fclose(statm);
    return second ? strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

static void find_limit(void) {
    limit_bytes = limit_finder();
}

static bool passes_limit(size_t more_bytes) {
    static pthread_once_t finding = PTHREAD_ONCE_INIT;
    static atomic_size_t asked_bytes;
    if (limit_finder) {
        if (atomic_fetch_add(&asked_bytes, more_bytes) + more_bytes < BYTES_BEFORE_FINDING)
            return false;
        pthread_once(&finding, find_limit);
    }
    if (limit_bytes == SIZE_MAX || resident_bytes() + more_bytes <= limit_bytes)
        return false;
    spare_blocks_free();
    return resident_bytes() + more_bytes > limit_bytes;
}

/* The size of the allocation, once it is known to be allowed. */
static size_t admit(size_t count, size_t size, size_t held_bytes) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        memory_exhausted();
    if (bytes >= held_bytes + LEAST_SPARE_BYTES)
        spare_blocks_free();
    if (bytes >= CHECKED_BYTES && bytes > held_bytes && passes_limit(bytes - held_bytes)) {
        char message[128];
        snprintf(message, sizeof message,
                 "this needs more than the memory limit of %zu MiB; raise it with --max-memory",
                 limit_bytes / MIB);
        end_program(message);
    }
    return MAX(bytes, 1);
}

void memory_admit(size_t bytes) {
    admit(bytes, 1, 0);
}

static void *prepare(void *memory, size_t held_bytes, size_t bytes) {
    if (!memory)
        memory_exhausted();
    pages_provide_heap(memory, held_bytes, bytes);
    pages_offer_huge(memory, held_bytes, bytes);
    return memory;
}

void *allocate(size_t count, size_t size) {
    void *spare = count * size >= LEAST_SPARE_BYTES ? spare_block_take(count * size) : NULL;
    if (spare)
        return reallocate(spare, count, size);
    const size_t bytes = admit(count, size, 0);
    return prepare(malloc(bytes), 0, bytes);
}

void *allocate_zeroed(size_t count, size_t size) {
    const size_t bytes = admit(count, size, 0);
    return prepare(calloc(bytes, 1), 0, bytes);
}

void *allocate_table(size_t count, size_t size) {
    void *table = allocate_zeroed(count, size);
    pages_provide(table, count * size);
    return table;
}

void *allocate_unused(size_t count, size_t size) {
    const size_t bytes = admit(count, size, 0);
    void *zeroes = bytes < CHECKED_BYTES ? calloc(bytes, 1) : pages_map(bytes);
    if (!zeroes)
        memory_exhausted();
    return zeroes;
}

void *reallocate(void *memory, size_t count, size_t size) {
    const size_t held_bytes = malloc_usable_size(memory);
    const size_t bytes = admit(count, size, held_bytes);
    return prepare(pages_resize(memory, held_bytes, bytes), held_bytes, bytes);
}

void *memory_copy(const void *memory, size_t count, size_t size) {
    void *copy = allocate(count, size);
    return count ? memcpy(copy, memory, count * size) : copy;
}

char *string_copy(const char *text) {
    const size_t size = strlen(text) + 1;
    return memcpy(allocate(size, 1), text, size);
}

char *string_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        memory_exhausted();
    return text;
}

void string_replace(char **owned, const char *text) {
    char *copy = text ? string_copy(text) : NULL;
    free(*owned);
    *owned = copy;
}
