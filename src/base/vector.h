/* A growable array. A zeroed one is empty; growing moves the items. */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define VECTOR_RESERVE(vector, needed)                                                             \
    ((needed) > (vector).capacity                                                                  \
         ? (void)((vector).items = vector_grow((void *)(vector).items, &(vector).capacity,         \
                                               (needed), sizeof(__typeof__(*(vector).items))))     \
         : (void)0)

/* The value must not mention the vector's own count. */
#define VECTOR_PUSH(vector, ...)                                                                   \
    (VECTOR_RESERVE(vector, (vector).count + 1),                                                   \
     (void)((vector).items[(vector).count++] = (__VA_ARGS__)))

#define VECTOR_LAST(vector) ((vector).items[(vector).count - 1])

/* Into one that holds nothing. */
#define VECTOR_COPY(to, from)                                                                      \
    ((to).items = memory_copy((from).items, (from).count, sizeof(__typeof__(*(from).items))),      \
     (void)((to).count = (to).capacity = (from).count))

/* Appends the items of another, and releases that. */
#define VECTOR_TAKE_OVER(to, from)                                                                 \
    (VECTOR_RESERVE(to, (to).count + (from).count),                                                \
     (from).count ? (void)memcpy((to).items + (to).count, (from).items,                            \
                                 (from).count * sizeof(__typeof__(*(from).items)))                 \
                  : (void)0,                                                                       \
     (to).count += (from).count, VECTOR_RELEASE(from))

#define VECTOR_SORT(vector, compare)                                                               \
    ((vector).count > 1                                                                            \
         ? qsort((vector).items, (vector).count, sizeof(__typeof__(*(vector).items)), compare)     \
         : (void)0)

#define VECTOR_RELEASE(vector)                                                                     \
    (free((void *)(vector).items), (vector).items = NULL,                                          \
     (void)((vector).count = (vector).capacity = 0))

typedef VECTOR(uint32_t) id_vector;
/* Owns its strings. */
typedef VECTOR(char *) string_vector;

__attribute__((returns_nonnull)) void *vector_grow(void *items, size_t *capacity, size_t needed,
                                                   size_t item_size);

/* 0, 1, 2... up to `count`, which is left out. */
id_vector id_vector_sequence(size_t count);
void id_vector_reverse(id_vector *ids);
/* The entry of an array of ids, in the form that a callback has. */
static inline uint32_t id_look_up(void *ids, uint32_t index) {
    return ((const uint32_t *)ids)[index];
}

/* The entry at `index` of a table that grows with zeroes. */
uint32_t *id_vector_slot(id_vector *table, size_t index);

void string_vector_release(string_vector *strings);
