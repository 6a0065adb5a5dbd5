#include "symbols/lookup.h"

#include "base/pool.h"
#include "base/sort.h"

static int compare_entries(const void *left, const void *right) {
    const struct lookup_entry *a = left;
    const struct lookup_entry *b = right;
    return COMPARE(a->address, b->address);
}

/* Nearly every binary's addresses differ in their low half alone, which sorts in linear time. */
static void sort_entries(struct lookup *lookup) {
    struct lookup_entry *entries = lookup->entries.items;
    const size_t count = lookup->entries.count;
    for (size_t i = 1; i < count; i++) {
        if ((entries[i].address ^ entries[0].address) >> 32) {
            VECTOR_SORT(lookup->entries, compare_entries);
            return;
        }
    }
    struct keyed_id *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (struct keyed_id){.key = (uint32_t)entries[i].address};
    sort_by_key(order, count);
    for (size_t i = 0; i < count; i++)
        entries[i].address = entries[i].address >> 32 << 32 | order[i].key;
    free(order);
}

void lookup_sort(struct lookup *lookup) {
    sort_entries(lookup);
    struct lookup_entry *entries = lookup->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < lookup->entries.count; i++)
        if (!kept || entries[kept - 1].address != entries[i].address)
            entries[kept++] = entries[i];
    lookup->entries.count = kept;
}

void lookup_add_symbol_frames(struct lookup *lookup) {
    for (size_t i = 0; i < lookup->entries.count; i++) {
        struct lookup_entry *entry = &lookup->entries.items[i];
        if (!entry->frame_count && entry->symbol)
            lookup_add_frame(lookup, entry, (struct frame){.name = entry->symbol});
    }
}

uint32_t lookup_export(const struct lookup *lookup, uint32_t string, struct builder *into,
                       id_vector *known) {
    uint32_t *id = string < known->count ? &known->items[string] : id_vector_slot(known, string);
    if (!*id && string)
        *id = builder_add_string(into, builder_string(lookup->strings, string));
    return *id;
}

struct sharing {
    const struct lookup *whole;
    const id_vector *members;
    struct lookup *parts;
    void (*resolve)(void *context, struct lookup *part, size_t index);
    void *context;
};

static void resolve_part(void *context, size_t index) {
    const struct sharing *sharing = context;
    const id_vector *members = &sharing->members[index];
    struct lookup *part = &sharing->parts[index];
    part->strings = builder_new();
    VECTOR_RESERVE(part->entries, members->count);
    for (size_t i = 0; i < members->count; i++)
        VECTOR_PUSH(part->entries,
                    (struct lookup_entry){
                        .address = sharing->whole->entries.items[members->items[i]].address});
    if (!task_is_cancelled())
        sharing->resolve(sharing->context, part, index);
}

static void take_frames(struct lookup *lookup, const struct lookup *part,
                        const id_vector *members) {
    const bool prefers_symbols = builder_metadata(lookup->strings)->is_perf_recording;
    id_vector known = {0};
    for (size_t i = 0; i < members->count; i++) {
        const struct lookup_entry *found = &part->entries.items[i];
        struct lookup_entry *entry = &lookup->entries.items[members->items[i]];
        for (uint32_t depth = 0; depth < found->frame_count; depth++) {
            struct frame frame = part->frames.items[found->first_frame + depth];
            const bool takes_symbol = depth + 1 == found->frame_count && entry->symbol &&
                                      (prefers_symbols || !frame.system_name);
            frame.name = takes_symbol ? entry->symbol
                                      : lookup_export(part, frame.name, lookup->strings, &known);
            frame.system_name = 0;
            frame.file = lookup_export(part, frame.file, lookup->strings, &known);
            if (frame.name)
                lookup_add_frame(lookup, entry, frame);
        }
    }
    VECTOR_RELEASE(known);
}

void lookup_in_parts(struct lookup *lookup, const id_vector *members, size_t count,
                     void (*resolve)(void *context, struct lookup *part, size_t index),
                     void *context) {
    struct sharing sharing = {lookup, members, allocate_zeroed(count, sizeof *sharing.parts),
                              resolve, context};
    pool_for_each(count, resolve_part, &sharing);
    for (size_t i = 0; i < count; i++) {
        take_frames(lookup, &sharing.parts[i], &members[i]);
        builder_free(sharing.parts[i].strings);
        lookup_release(&sharing.parts[i]);
    }
    free(sharing.parts);
}
