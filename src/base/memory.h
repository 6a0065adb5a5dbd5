/* Allocation that never returns NULL: running out of memory ends the program in one place.
 * Check any length read from a file before allocating it. Release with free(). */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *allocate_zeroed(size_t count, size_t size);
/* The same for memory that will be read and written all over, such as a hash table's. A new page
 * that is read first faults twice, and the second time interrupts every other thread. */
__attribute__((returns_nonnull)) void *allocate_table(size_t count, size_t size);
/* Zeroes that are not likely to be written, or even read. */
__attribute__((returns_nonnull)) void *allocate_unused(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *memory, size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_copy(const void *memory, size_t count, size_t size);
__attribute__((returns_nonnull)) char *string_copy(const char *text);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *string_format(const char *format, ...);

/* Replaces an owned string with a copy of `text`, which may be NULL. */
void string_replace(char **owned, const char *text);

/* Large allocations that would take resident memory past `bytes` end the program. */
void memory_set_limit(size_t bytes);
/* The same for a limit that takes time to find. It is sought once large blocks add up to 8 MiB. */
void memory_find_limit_by(size_t (*find)(void));
/* Holds what a library is about to use to the same limit. */
void memory_admit(size_t bytes);
/* Ends the program, from any thread, with the message and status 2. */
_Noreturn void end_program(const char *message);
/* `restore` runs before that. */
void end_program_after(void (*restore)(void));
/* For libraries that report a failed allocation of their own. */
_Noreturn void memory_exhausted(void);

enum { CACHE_LINE_BYTES = 64 };

/* For an array that grows at `end`. Another core may have cleared or read what comes next, and a
 * store that has to fetch its cache line holds up all later ones. */
__attribute__((always_inline)) static inline void memory_foresee_appending(const void *end) {
    enum { BYTES_AHEAD = 512 };
    __builtin_prefetch((const char *)end + BYTES_AHEAD, 1);
}
