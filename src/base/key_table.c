#include "base/key_table.h"

#include "base/hash.h"
#include "base/pages.h"
#include "base/pool.h"
#include "base/spare_blocks.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { FIRST_SLOTS = 256, SLOTS_TO_DOUBLE = 1 << 20, MOST_GROWTH = 8, TEXTS_AT_ONCE = 128 };
#define MOST_SLOTS ((size_t)INT32_MAX + 1)
enum { MOST_PARTS = 8, LEAST_PART_ENTRIES = 1 << 16, REFILED_AT_ONCE = 128, ENTERED_AHEAD = 48 };

#ifdef __SSE2__
/* A bit for each of four slots that is free or has the tag. */
static unsigned candidates_among(const uint32_t *slots, uint32_t tag, uint32_t mask) {
    const __m128i four = _mm_loadu_si128((const void *)slots);
    const __m128i has_tag = _mm_cmpeq_epi32(_mm_andnot_si128(_mm_set1_epi32((int)mask), four),
                                            _mm_set1_epi32((int)tag));
    return (unsigned)_mm_movemask_ps(
        _mm_castsi128_ps(_mm_or_si128(has_tag, _mm_cmpeq_epi32(four, _mm_setzero_si128()))));
}
#endif

/* The next slot from `at` that is free, or may be the key's. */
static inline uint32_t next_candidate(const struct key_table *table, uint32_t at, uint64_t key) {
    const uint32_t mask = table->mask;
#ifdef __SSE2__
    /* Slot by slot, the end of the search is a branch that cannot be predicted. */
    for (const uint32_t tag = (uint32_t)key & ~mask; at + KEY_TABLE_SEARCHED_SLOTS <= mask;
         at += KEY_TABLE_SEARCHED_SLOTS) {
        const unsigned found = candidates_among(&table->slots[at], tag, mask) |
                               candidates_among(&table->slots[at + 4], tag, mask) << 4;
        if (found)
            return at + (uint32_t)__builtin_ctz(found);
    }
#endif
    while (table->slots[at] && (table->slots[at] ^ (uint32_t)key) & ~mask)
        at = (at + 1) & mask;
    return at;
}

static struct key_entry *entry_in(const struct key_table *table, uint32_t at) {
    return &table->entries[(table->slots[at] & table->mask) - 1];
}

/* The key's slot, or the free one where it belongs. `at` is its first candidate. */
static inline uint32_t probe(const struct key_table *table, uint32_t at, struct key_entry key) {
    while (table->slots[at] &&
           (entry_in(table, at)->key != key.key || entry_in(table, at)->check != key.check))
        at = next_candidate(table, (at + 1) & table->mask, key.key);
    return at;
}

static void file_entry(const struct key_table *table, uint32_t at, uint32_t index) {
    table->slots[at] = ((uint32_t)table->entries[index].key & ~table->mask) | (index + 1);
}

/* Each part files the entries whose home is among its own slots, unless they run past those. */
struct refiling {
    struct key_table table;
    size_t part_count;
    id_vector left_over[MOST_PARTS];
};

static void refile_part(void *context, size_t part) {
    struct refiling *refiling = context;
    const struct key_table table = refiling->table;
    const size_t first = ((size_t)table.mask + 1) * part / refiling->part_count;
    const size_t end = ((size_t)table.mask + 1) * (part + 1) / refiling->part_count;
    pages_provide(table.slots + first, (end - first) * sizeof *table.slots);
    memset(table.slots + first, 0, (end - first) * sizeof *table.slots);
    for (uint32_t next = 0; next < table.used;) {
        uint32_t own[REFILED_AT_ONCE];
        size_t count = 0;
        for (; next < table.used && count < REFILED_AT_ONCE; next++) {
            own[count] = next;
            count += key_table_home(&table, table.entries[next].key) - first < end - first;
        }
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(&table.slots[key_table_home(&table, table.entries[own[i]].key)], 1);
        for (size_t i = 0; i < count; i++) {
            uint32_t at = key_table_home(&table, table.entries[own[i]].key);
            while (at < end && table.slots[at])
                at++;
            if (at < end)
                file_entry(&table, at, own[i]);
            else
                VECTOR_PUSH(refiling->left_over[part], own[i]);
        }
    }
}

static void refile(const struct key_table *table) {
    const size_t worth = MIN(table->used / LEAST_PART_ENTRIES, MOST_PARTS);
    struct refiling refiling = {*table, .part_count = pool_parts(worth)};
    pool_for_each(refiling.part_count, refile_part, &refiling);
    for (size_t part = 0; part < refiling.part_count; part++) {
        for (size_t i = 0; i < refiling.left_over[part].count; i++) {
            const uint32_t index = refiling.left_over[part].items[i];
            uint32_t at = key_table_home(table, table->entries[index].key);
            while (table->slots[at])
                at = (at + 1) & table->mask;
            file_entry(table, at, index);
        }
        VECTOR_RELEASE(refiling.left_over[part]);
    }
}

/* For a large table, the new pages of the next size cost more than longer searches do. */
static uint32_t most_keys(size_t slot_count) {
    return (uint32_t)(slot_count - 1) / 8 * (slot_count > SLOTS_TO_DOUBLE ? 7 : 6);
}

/* Refiling a large table misses the cache for each key, so it skips sizes that would not last. */
static size_t next_slot_count(const struct key_table *table) {
    const size_t old_count = (size_t)table->mask + 1;
    if (old_count < SLOTS_TO_DOUBLE)
        return MAX(old_count * 4, FIRST_SLOTS);
    size_t count = old_count * 2;
    while (count < MIN(old_count * MOST_GROWTH, MOST_SLOTS) && table->progress > 0 &&
           most_keys(count) * table->progress < table->used)
        count *= 2;
    return count;
}

static void grow(struct key_table *table) {
    if (table->used == most_keys((size_t)table->mask + 1)) {
        const size_t count = next_slot_count(table);
        if (count > MOST_SLOTS)
            memory_exhausted();
        free(table->slots);
        table->slots = allocate(count, sizeof *table->slots);
        table->mask = (uint32_t)count - 1;
        refile(table);
    }
    /* Entries count against the memory limit, so where slots skip sizes they go through each. */
    const uint32_t next_size = MAX(2 * table->used + 3, most_keys(SLOTS_TO_DOUBLE));
    table->capacity = MIN(most_keys((size_t)table->mask + 1), next_size);
    table->entries = reallocate(table->entries, table->capacity, sizeof *table->entries);
}

static inline struct key_entry *claim(struct key_table *table, struct key_entry key) {
    const uint32_t at =
        probe(table, next_candidate(table, key_table_home(table, key.key), key.key), key);
    if (table->slots[at])
        return entry_in(table, at);
    table->entries[table->used] = (struct key_entry){key.key, key.check, KEY_TABLE_NEW};
    file_entry(table, at, table->used);
    return &table->entries[table->used++];
}

uint32_t *key_table_claim(struct key_table *table, struct key_entry key) {
    if (table->used == table->capacity)
        grow(table);
    return &claim(table, key)->value;
}

/* A copy of the table stays in registers, for as long as it has room. */
void key_table_enter(struct key_table *table, struct key_entry *keys, size_t count) {
    for (size_t i = 0; i < count;) {
        if (table->used == table->capacity)
            grow(table);
        struct key_table copy = *table;
        const size_t end = MIN(count, i + copy.capacity - copy.used);
        for (size_t foreseen = i; i < end; i++) {
            for (; foreseen < MIN(i + ENTERED_AHEAD, end); foreseen++) {
                const uint32_t *slot = &copy.slots[key_table_home(&copy, keys[foreseen].key)];
                __builtin_prefetch(slot, 1);
                __builtin_prefetch(slot + KEY_TABLE_SEARCHED_SLOTS - 1, 1);
            }
            memory_foresee_appending(copy.entries + copy.used);
            keys[i].value = (uint32_t)(claim(&copy, keys[i]) - copy.entries);
        }
        table->used = copy.used;
    }
}

uint32_t *key_table_pair(struct key_table *table, uint32_t first, uint32_t second) {
    return key_table_claim(table,
                           (struct key_entry){.key = key_mix((uint64_t)first << 32 | second)});
}

static inline struct key_entry key_of_text(struct span text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data, text.length);
    return (struct key_entry){.key = hash.high64, .check = (uint32_t)hash.low64};
}

__attribute__((flatten)) uint32_t *key_table_text(struct key_table *table, struct span text) {
    return key_table_claim(table, key_of_text(text));
}

/* For an empty slot it is any entry, which spares a branch that could not be predicted. */
static inline const struct key_entry *entry_or_any(const struct key_table *table, uint32_t at) {
    return &table->entries[MAX(table->slots[at] & table->mask, 1) - 1];
}

static inline uint32_t value_from(const struct key_table *table, uint32_t at,
                                  struct key_entry key) {
    const struct key_entry *entry = entry_or_any(table, at);
    const uint64_t if_taken = -(uint64_t)(table->slots[at] != 0);
    if (!(((entry->key ^ key.key) | (entry->check ^ key.check)) & if_taken))
        return entry->value | ~(uint32_t)if_taken;
    at = probe(table, at, key);
    return table->slots[at] ? entry_in(table, at)->value : KEY_TABLE_NEW;
}

void key_table_find(const struct key_table *table, struct key_entry *keys, size_t count) {
    const struct key_table fixed = *table;
    /* A key's value is first the slot of its first candidate. */
    for (size_t i = 0; fixed.used && i < count; i++)
        keys[i].value = next_candidate(&fixed, key_table_home(&fixed, keys[i].key), keys[i].key);
    for (size_t i = 0; fixed.used && i < count; i++)
        __builtin_prefetch(entry_or_any(&fixed, keys[i].value));
    for (size_t i = 0; i < count; i++)
        keys[i].value = fixed.used ? value_from(&fixed, keys[i].value, keys[i]) : KEY_TABLE_NEW;
}

__attribute__((flatten)) void key_table_find_texts(const struct key_table *table,
                                                   const struct span *texts, size_t count,
                                                   uint32_t *values) {
    struct key_entry keys[TEXTS_AT_ONCE];
    for (size_t first = 0; first < count; first += TEXTS_AT_ONCE) {
        const size_t length = MIN(count - first, TEXTS_AT_ONCE);
        for (size_t i = 0; i < length; i++) {
            keys[i] = key_of_text(texts[first + i]);
            key_table_foresee(table, keys[i].key);
        }
        key_table_find(table, keys, length);
        for (size_t i = 0; i < length; i++)
            values[first + i] = keys[i].value;
    }
}

void key_table_release(struct key_table *table) {
    spare_block_give(table->slots);
    spare_block_give(table->entries);
    *table = (struct key_table){0};
}
