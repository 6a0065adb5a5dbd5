/* Gives each distinct run of bytes a dense id, from 0 in order of arrival. A zeroed table is empty.
 * Stored bytes never move, are aligned for any integer and are followed by a NUL, so the table
 * serves for strings and for structs without padding alike. */
#pragma once

#include "base/span.h"
#include "base/vector.h"

#define INTERN_NONE UINT32_MAX

struct intern_table {
    VECTOR(struct span) entries;
    struct intern_slot *slots;
    size_t slot_count, used_slots;
    VECTOR(char *) blocks;
    size_t block_used, block_size;
};

uint32_t intern(struct intern_table *table, const void *bytes, size_t length);
/* A new id, without the cost of looking: for bytes that nobody will look up. */
uint32_t intern_append(struct intern_table *table, const void *bytes, size_t length);
/* Makes room for so many in all at once. */
void intern_expect(struct intern_table *table, size_t count);
/* The id, or INTERN_NONE. */
uint32_t intern_find(const struct intern_table *table, const void *bytes, size_t length);
/* A table that starts with the same entries. It borrows their bytes, so it must not outlive them.
 */
struct intern_table intern_fork(const struct intern_table *table);
void intern_release(struct intern_table *table);

static inline uint32_t intern_count(const struct intern_table *table) {
    return (uint32_t)table->entries.count;
}

static inline struct span intern_span(const struct intern_table *table, uint32_t id) {
    return table->entries.items[id];
}

static inline const void *intern_get(const struct intern_table *table, uint32_t id) {
    return table->entries.items[id].data;
}
