#include "base/path_table.h"

#include "base/hash.h"

enum { CHUNK_BYTES = 128, FIRST_SLOT_BITS = 8, PREFIXES_AHEAD = 4 };

struct path_slot {
    uint64_t key; /* 0 marks a free slot */
    uint32_t check;
    uint32_t node;
};

static size_t slot_count(const struct path_table *table) {
    return table->slots ? (size_t)1 << table->slot_bits : 0;
}

/* The top bits choose the slot, so growing reads and writes in order. */
static size_t home(const struct path_table *table, uint64_t key) {
    return key >> (64 - table->slot_bits);
}

static struct path_slot *probe(const struct path_table *table, uint64_t key, uint32_t check) {
    const size_t mask = ((size_t)1 << table->slot_bits) - 1;
    size_t at = home(table, key);
    while (table->slots[at].key && (table->slots[at].key != key || table->slots[at].check != check))
        at = (at + 1) & mask;
    return &table->slots[at];
}

static void make_room(struct path_table *table) {
    const size_t old_count = slot_count(table);
    if (table->used < old_count / 4 * 3)
        return;
    struct path_slot *old = table->slots;
    table->slot_bits = old ? table->slot_bits + 1 : FIRST_SLOT_BITS;
    table->slots = allocate_zeroed((size_t)1 << table->slot_bits, sizeof *table->slots);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].key)
            *probe(table, old[i].key, old[i].check) = old[i];
    free(old);
}

static struct path_slot *claim(struct path_table *table, uint64_t key, uint32_t check) {
    make_room(table);
    struct path_slot *slot = probe(table, key, check);
    if (!slot->key) {
        *slot = (struct path_slot){key, check, PATH_TABLE_NEW};
        table->used++;
    }
    return slot;
}

/* A bijection that spreads every bit. */
static uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93U;
    return x ^ (x >> 32);
}

uint32_t *path_table_pair(struct path_table *table, uint32_t first, uint32_t second) {
    const uint64_t mixed = mix((uint64_t)first << 32 | second);
    return &claim(table, mixed | 1, (uint32_t)mixed)->node;
}

static struct fingerprint append(struct fingerprint before, const char *bytes, size_t length) {
    const XXH128_hash_t piece = XXH3_128bits(bytes, MIN(length, CHUNK_BYTES));
    return (struct fingerprint){mix(before.low) ^ piece.low64, mix(before.high) ^ piece.high64};
}

/* Adds the next shorter prefixes to the lookup and starts fetching their slots. */
static void look_further(const struct path_table *table, const struct path_syntax *syntax,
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
        struct fingerprint fingerprint = append(lookup->chunks.items[length / CHUNK_BYTES],
                                                lookup->path.data + length - rest, rest);
        fingerprint.high |= 1;
        __builtin_prefetch(&table->slots[home(table, fingerprint.high)]);
        VECTOR_PUSH(lookup->prefixes, (struct path_prefix){fingerprint, length});
    }
}

static void begin(const struct path_table *table, const struct path_syntax *syntax,
                  struct path_lookup *lookup, struct span path) {
    const size_t whole_chunks = path.length / CHUNK_BYTES;
    lookup->path = path;
    lookup->prefixes.count = 0;
    VECTOR_RESERVE(lookup->chunks, whole_chunks + 1);
    struct fingerprint *chunks = lookup->chunks.items;
    chunks[0] = (struct fingerprint){1, 2};
    for (size_t i = 0; i < whole_chunks; i++)
        chunks[i + 1] = append(chunks[i], path.data + i * CHUNK_BYTES, CHUNK_BYTES);
    look_further(table, syntax, lookup);
}

static uint32_t finish(struct path_table *table, const struct path_syntax *syntax, void *context,
                       struct path_lookup *lookup) {
    uint32_t node = 0;
    size_t known = 0;
    for (;; known++) {
        if (known == lookup->prefixes.count)
            look_further(table, syntax, lookup);
        const struct path_prefix *prefix = &lookup->prefixes.items[known];
        if (!prefix->length)
            break;
        const struct path_slot *slot =
            probe(table, prefix->fingerprint.high, (uint32_t)prefix->fingerprint.low);
        if (slot->key) {
            node = slot->node;
            break;
        }
    }
    while (known--) {
        const struct path_prefix *prefix = &lookup->prefixes.items[known];
        node = syntax->extend(context, node,
                              span_from(span_head(lookup->path, prefix->length), prefix[1].length));
        claim(table, prefix->fingerprint.high, (uint32_t)prefix->fingerprint.low)->node = node;
    }
    return node;
}

void path_table_resolve(struct path_table *table, const struct path_syntax *syntax, void *context,
                        const struct span *paths, size_t count, uint32_t *nodes) {
    make_room(table);
    size_t begun = 0;
    for (size_t i = 0; i < count; i++) {
        for (; begun < count && begun < i + PATH_LOOKUPS_AHEAD; begun++)
            begin(table, syntax, &table->lookups[begun % PATH_LOOKUPS_AHEAD], paths[begun]);
        nodes[i] = finish(table, syntax, context, &table->lookups[i % PATH_LOOKUPS_AHEAD]);
    }
}

void path_table_release(struct path_table *table) {
    for (size_t i = 0; i < PATH_LOOKUPS_AHEAD; i++) {
        VECTOR_RELEASE(table->lookups[i].chunks);
        VECTOR_RELEASE(table->lookups[i].prefixes);
    }
    free(table->slots);
    *table = (struct path_table){0};
}
