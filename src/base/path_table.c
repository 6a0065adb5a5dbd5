#include "base/path_table.h"

#include "base/hash.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    CHUNK_BYTES = 128,
    FIRST_SLOT_BITS = 8,
    PREFIXES_AHEAD = 4,
    REFILE_AHEAD = 16,
    MOST_WAITING_STEPS = 64
};
#define NO_ENTRY UINT32_MAX

/* The table is bound by cache and TLB misses, so its randomly read part is kept small. A slot holds
 * an entry's index plus one in its low `slot_bits` bits, and more bits of the key above them;
 * an entry is read only once those agree. */
struct path_entry {
    uint64_t key;
    uint32_t check;
    uint32_t value;
};

static uint32_t index_mask(const struct path_table *table) {
    return (UINT32_C(1) << table->slot_bits) - 1;
}

static uint32_t home(const struct path_table *table, uint64_t key) {
    return (uint32_t)(key >> 32) & index_mask(table);
}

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
static inline uint32_t next_candidate(const struct path_table *table, uint32_t at, uint64_t key) {
    const uint32_t mask = index_mask(table);
#ifdef __SSE2__
    /* Slot by slot, the end of the search is a branch that cannot be predicted. */
    for (const uint32_t tag = (uint32_t)key & ~mask; at + 8 <= mask; at += 8) {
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

static struct path_entry *entry_in(const struct path_table *table, uint32_t at) {
    return &table->entries[(table->slots[at] & index_mask(table)) - 1];
}

static uint32_t index_of(const struct path_table *table, const struct path_entry *entry) {
    return (uint32_t)(entry - table->entries);
}

/* The key's slot, or the free one where it belongs. */
static inline uint32_t probe(const struct path_table *table, struct fingerprint key) {
    uint32_t at = next_candidate(table, home(table, key.high), key.high);
    while (table->slots[at] && (entry_in(table, at)->key != key.high ||
                                entry_in(table, at)->check != (uint32_t)key.low))
        at = next_candidate(table, (at + 1) & index_mask(table), key.high);
    return at;
}

static void file_entry(const struct path_table *table, uint32_t at, uint32_t index) {
    table->slots[at] = ((uint32_t)table->entries[index].key & ~index_mask(table)) | (index + 1);
}

static void grow(struct path_table *table) {
    table->slot_bits = table->slots ? table->slot_bits + 1 : FIRST_SLOT_BITS;
    if (table->slot_bits > 31)
        memory_exhausted();
    free(table->slots);
    table->slots = allocate_zeroed((size_t)1 << table->slot_bits, sizeof *table->slots);
    table->capacity = index_mask(table) / 4 * 3;
    table->entries = reallocate(table->entries, table->capacity, sizeof *table->entries);
    for (uint32_t i = 0; i < table->used; i++) {
        if (i + REFILE_AHEAD < table->used)
            __builtin_prefetch(&table->slots[home(table, table->entries[i + REFILE_AHEAD].key)], 1);
        uint32_t at = home(table, table->entries[i].key);
        while (table->slots[at])
            at = (at + 1) & index_mask(table);
        file_entry(table, at, i);
    }
}

static inline struct path_entry *claim(struct path_table *table, struct fingerprint key) {
    if (table->used == table->capacity)
        grow(table);
    const uint32_t at = probe(table, key);
    if (table->slots[at])
        return entry_in(table, at);
    table->entries[table->used] = (struct path_entry){key.high, (uint32_t)key.low, PATH_TABLE_NEW};
    file_entry(table, at, table->used);
    return &table->entries[table->used++];
}

/* A bijection that spreads every bit. */
static uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

uint32_t *path_table_pair(struct path_table *table, uint32_t first, uint32_t second) {
    return &claim(table, (struct fingerprint){.high = mix((uint64_t)first << 32 | second)})->value;
}

__attribute__((flatten)) uint32_t *path_table_text(struct path_table *table, struct span text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data, text.length);
    return &claim(table, (struct fingerprint){hash.low64, hash.high64})->value;
}

__attribute__((flatten)) void path_table_foresee_texts(const struct path_table *table,
                                                       const struct span *texts, size_t count) {
    uint64_t keys[2 * MOST_WAITING_STEPS];
    count = table->slots ? MIN(count, COUNT_OF(keys)) : 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = XXH3_128bits(texts[i].data, texts[i].length).high64;
        __builtin_prefetch(&table->slots[home(table, keys[i])]);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t at = next_candidate(table, home(table, keys[i]), keys[i]);
        if (table->slots[at])
            __builtin_prefetch(entry_in(table, at));
    }
}

static struct fingerprint append(struct fingerprint before, const char *bytes, size_t length) {
    const XXH128_hash_t piece = XXH3_128bits(bytes, MIN(length, CHUNK_BYTES));
    return (struct fingerprint){mix(before.low) ^ piece.low64, mix(before.high) ^ piece.high64};
}

/* Adds the next shorter prefixes to the lookup and starts fetching their slots. */
__attribute__((flatten, noinline)) static void look_further(const struct path_table *table,
                                                            const struct path_syntax *syntax,
                                                            struct path_lookup *lookup) {
    for (int i = 0; i < PREFIXES_AHEAD; i++) {
        size_t length = lookup->path.length;
        if (lookup->prefixes.count) {
            length = VECTOR_LAST(lookup->prefixes).length;
            if (!length)
                return;
            length = syntax->last_step(span_head(lookup->path, length));
        }
        const size_t rest = length % CHUNK_BYTES;
        const struct fingerprint fingerprint = append(lookup->chunks.items[length / CHUNK_BYTES],
                                                      lookup->path.data + length - rest, rest);
        const uint32_t at = home(table, fingerprint.high);
        __builtin_prefetch(&table->slots[at]);
        __builtin_prefetch(&table->slots[(at + 7) & index_mask(table)]);
        VECTOR_PUSH(lookup->prefixes, (struct path_prefix){fingerprint, length});
    }
}

__attribute__((flatten)) static void begin(const struct path_table *table,
                                           const struct path_syntax *syntax,
                                           struct path_lookup *lookup, struct span path) {
    const size_t whole_chunks = path.length / CHUNK_BYTES;
    lookup->path = path;
    lookup->prefixes.count = lookup->absent = 0;
    VECTOR_RESERVE(lookup->chunks, whole_chunks + 1);
    struct fingerprint *chunks = lookup->chunks.items;
    chunks[0] = (struct fingerprint){1, 2};
    for (size_t i = 0; i < whole_chunks; i++)
        chunks[i + 1] = append(chunks[i], path.data + i * CHUNK_BYTES, CHUNK_BYTES);
    look_further(table, syntax, lookup);
}

/* Starts fetching what the lookup will need next: the entry of its longest known prefix, or the
 * slots of yet shorter ones. */
static void advance(const struct path_table *table, const struct path_syntax *syntax,
                    struct path_lookup *lookup) {
    for (; lookup->absent < lookup->prefixes.count; lookup->absent++) {
        const uint64_t key = lookup->prefixes.items[lookup->absent].fingerprint.high;
        const uint32_t at = next_candidate(table, home(table, key), key);
        if (table->slots[at]) {
            __builtin_prefetch(entry_in(table, at));
            return;
        }
    }
    look_further(table, syntax, lookup);
}

/* Files the path's new prefixes, longest first, and returns its entry. Until it has a node, a new
 * entry holds its parent's. Those found absent in advance may have been added since. */
static uint32_t finish(struct path_table *table, const struct path_syntax *syntax,
                       struct path_lookup *lookup) {
    const uint32_t first_new = table->used;
    uint32_t entry = NO_ENTRY;
    size_t count = 0;
    for (;; count++) {
        if (count == lookup->prefixes.count)
            look_further(table, syntax, lookup);
        if (!lookup->prefixes.items[count].length)
            break;
        const uint32_t claimed =
            index_of(table, claim(table, lookup->prefixes.items[count].fingerprint));
        if (table->used == first_new + count) {
            entry = claimed;
            break;
        }
    }
    while (count--) {
        const struct path_prefix *prefix = &lookup->prefixes.items[count];
        table->entries[first_new + count].value = entry;
        entry = first_new + (uint32_t)count;
        VECTOR_PUSH(table->new_steps,
                    span_from(span_head(lookup->path, prefix->length), prefix[1].length));
        VECTOR_PUSH(table->new_entries, entry);
    }
    return entry;
}

static uint32_t node_of(const struct path_table *table, uint32_t entry) {
    return entry == NO_ENTRY ? 0 : table->entries[entry].value;
}

static void make_nodes(struct path_table *table, const struct path_syntax *syntax, void *context) {
    if (syntax->foresee)
        syntax->foresee(context, table->new_steps.items, table->new_steps.count);
    for (size_t i = 0; i < table->new_steps.count; i++) {
        struct path_entry *entry = &table->entries[table->new_entries.items[i]];
        entry->value =
            syntax->extend(context, node_of(table, entry->value), table->new_steps.items[i]);
    }
    table->new_steps.count = table->new_entries.count = 0;
}

void path_table_resolve(struct path_table *table, const struct path_syntax *syntax, void *context,
                        const struct span *paths, size_t count, uint32_t *nodes) {
    if (!table->slots)
        grow(table);
    size_t begun = 0;
    for (size_t i = 0; i < count; i++) {
        for (; begun < count && begun < i + PATH_LOOKUPS_AHEAD; begun++)
            begin(table, syntax, &table->lookups[begun % PATH_LOOKUPS_AHEAD], paths[begun]);
        for (size_t ahead = i + 2; ahead < MIN(begun, i + PATH_LOOKUPS_AHEAD); ahead += 3)
            advance(table, syntax, &table->lookups[ahead % PATH_LOOKUPS_AHEAD]);
        nodes[i] = finish(table, syntax, &table->lookups[i % PATH_LOOKUPS_AHEAD]);
        if (table->new_steps.count >= MOST_WAITING_STEPS || i + 1 == count)
            make_nodes(table, syntax, context);
    }
    for (size_t i = 0; i < count; i++)
        nodes[i] = node_of(table, nodes[i]);
}

void path_table_release(struct path_table *table) {
    for (size_t i = 0; i < PATH_LOOKUPS_AHEAD; i++) {
        VECTOR_RELEASE(table->lookups[i].chunks);
        VECTOR_RELEASE(table->lookups[i].prefixes);
    }
    free(table->slots);
    free(table->entries);
    VECTOR_RELEASE(table->new_steps);
    VECTOR_RELEASE(table->new_entries);
    *table = (struct path_table){0};
}
