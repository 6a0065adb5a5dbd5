#include "base/intern.h"

#include "base/hash.h"

enum { ALIGNMENT = 8, FIRST_BLOCK_BYTES = 4096, LARGEST_BLOCK_BYTES = 1 << 20, FIRST_SLOTS = 64 };
enum { SLOTS_TO_DOUBLE = 1 << 14 }; /* a smaller table grows faster, as room costs it little */

struct intern_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 marks a free slot */
};

static struct intern_slot *probe(const struct intern_table *table, struct span key, uint32_t hash) {
    const size_t mask = table->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        struct intern_slot *slot = &table->slots[at];
        if (!slot->id_plus_one ||
            (slot->hash == hash && span_equals(intern_span(table, slot->id_plus_one - 1), key)))
            return slot;
    }
}

static void resize(struct intern_table *table, size_t count) {
    struct intern_slot *slots = allocate_table(count, sizeof *slots);
    for (size_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i].id_plus_one)
            continue;
        size_t at = table->slots[i].hash & (count - 1);
        while (slots[at].id_plus_one)
            at = (at + 1) & (count - 1);
        slots[at] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = count;
}

static struct span store(struct intern_table *table, struct span key) {
    const size_t size = (key.length / ALIGNMENT + 1) * ALIGNMENT;
    if (!table->blocks.count || table->block_used + size > table->block_size) {
        const size_t usual = MIN(table->block_size * 2 + FIRST_BLOCK_BYTES, LARGEST_BLOCK_BYTES);
        table->block_size = MAX(usual, size);
        table->block_used = 0;
        VECTOR_PUSH(table->blocks, allocate(table->block_size, 1));
    }
    char *copy = VECTOR_LAST(table->blocks) + table->block_used;
    table->block_used += size;
    memory_foresee_appending(copy);
    if (key.length)
        memcpy(copy, key.data, key.length);
    copy[key.length] = '\0';
    return (struct span){copy, key.length};
}

uint32_t intern_append(struct intern_table *table, const void *bytes, size_t length) {
    if (table->entries.count >= INT32_MAX)
        memory_exhausted();
    VECTOR_PUSH(table->entries, store(table, (struct span){bytes, length}));
    return intern_count(table) - 1;
}

uint32_t intern(struct intern_table *table, const void *bytes, size_t length) {
    if (table->used_slots * 2 >= table->slot_count)
        resize(table,
               MAX(table->slot_count * (table->slot_count < SLOTS_TO_DOUBLE ? 4 : 2), FIRST_SLOTS));
    const struct span key = {bytes, length};
    const uint32_t hash = (uint32_t)XXH3_64bits(bytes, length);
    struct intern_slot *slot = probe(table, key, hash);
    if (!slot->id_plus_one) {
        *slot = (struct intern_slot){hash, intern_append(table, bytes, length) + 1};
        table->used_slots++;
    }
    return slot->id_plus_one - 1;
}

void intern_expect(struct intern_table *table, size_t count) {
    size_t slot_count = FIRST_SLOTS;
    while (slot_count <= 2 * count)
        slot_count *= 2;
    if (slot_count > table->slot_count)
        resize(table, slot_count);
    VECTOR_RESERVE(table->entries, count);
}

uint32_t intern_find(const struct intern_table *table, const void *bytes, size_t length) {
    if (!table->slot_count)
        return INTERN_NONE;
    const uint32_t hash = (uint32_t)XXH3_64bits(bytes, length);
    return probe(table, (struct span){bytes, length}, hash)->id_plus_one - 1;
}

struct intern_table intern_fork(const struct intern_table *table) {
    struct intern_table fork = {
        .slots = memory_copy(table->slots, table->slot_count, sizeof *table->slots),
        .slot_count = table->slot_count,
        .used_slots = table->used_slots};
    VECTOR_COPY(fork.entries, table->entries);
    return fork;
}

void intern_release(struct intern_table *table) {
    for (size_t i = 0; i < table->blocks.count; i++)
        free(table->blocks.items[i]);
    VECTOR_RELEASE(table->blocks);
    VECTOR_RELEASE(table->entries);
    free(table->slots);
    *table = (struct intern_table){0};
}
