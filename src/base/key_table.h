/* A map to 32-bit values from pairs of ids, or from the 96-bit fingerprints of texts, which spares
 * storing and comparing them. A zeroed table is empty. One table serves one kind of key. Threads
 * may share one while none claims. */
#pragma once

#include "base/span.h"
#include "base/vector.h"

/* The value of a key that was not there, until whoever claimed it replaces it. */
#define KEY_TABLE_NEW UINT32_MAX

struct key_entry {
    uint64_t key;
    uint32_t check;
    uint32_t value;
};

/* It is bound by cache and TLB misses, so its randomly read part is kept small. A slot holds an
 * entry's index plus one in the bits of `mask`, and more bits of the key above them; an entry is
 * read only once those agree. */
struct key_table {
    uint32_t *slots;
    struct key_entry *entries;
    uint32_t mask, used, capacity;
    double progress; /* its user may say how much of the input its keys are from, up to 1 */
};

/* These give the key's value, which stays where it is until the next key is added. */
uint32_t *key_table_claim(struct key_table *table, struct key_entry key);
uint32_t *key_table_pair(struct key_table *table, uint32_t first, uint32_t second);
uint32_t *key_table_text(struct key_table *table, struct span text);

/* Claims many keys, faster than one by one. Each gets the index of its entry as its value. */
void key_table_enter(struct key_table *table, struct key_entry *keys, size_t count);

/* Gives each key its value. Keys given together overlap their cache misses. */
void key_table_find(const struct key_table *table, struct key_entry *keys, size_t count);
void key_table_find_texts(const struct key_table *table, const struct span *texts, size_t count,
                          uint32_t *values);

static inline uint32_t key_table_home(const struct key_table *table, uint64_t key) {
    return (uint32_t)(key >> 32) & table->mask;
}

/* A search reads so many at once, which may lie in two cache lines. */
enum { KEY_TABLE_SEARCHED_SLOTS = 8 };

/* Starts fetching what looking the key up will need first. gcc drops a call that only prefetches,
 * unless it is inlined early. */
__attribute__((always_inline)) static inline void key_table_foresee(const struct key_table *table,
                                                                    uint64_t key) {
    if (!table->slots)
        return;
    const uint32_t *slot = &table->slots[key_table_home(table, key)];
    __builtin_prefetch(slot);
    __builtin_prefetch(slot + KEY_TABLE_SEARCHED_SLOTS - 1);
}

/* A bijection that spreads every bit. */
static inline uint64_t key_mix(uint64_t x) {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

void key_table_release(struct key_table *table);
