#include "symbols/lookup.h"

#include "base/pool.h"
#include "base/sort.h"

static bool is_sorted(const struct lookup *lookup) {
    for (size_t i = 1; i < lookup->entries.count; i++)
        if (lookup->entries.items[i - 1].address >= lookup->entries.items[i].address)
            return false;
    return true;
}

void lookup_sort(struct lookup *lookup, uint32_t *new_indexes) {
    if (!new_indexes && is_sorted(lookup))
        return;
    struct lookup_entry *entries = lookup->entries.items;
    const size_t count = lookup->entries.count;
    uint64_t *addresses = allocate(count, sizeof *addresses);
    struct keyed_id *order = allocate(count, sizeof *order);
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++) {
        addresses[i] = entries[i].address;
        differing |= addresses[i] ^ addresses[0];
        order[i] = (struct keyed_id){(uint32_t)addresses[i], i};
    }
    sort_by_key(order, count);
    if (differing >> 32) {
        for (size_t i = 0; i < count; i++)
            order[i].key = (uint32_t)(addresses[order[i].id] >> 32);
        sort_by_key(order, count);
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!kept || entries[kept - 1].address != addresses[order[i].id])
            entries[kept++].address = addresses[order[i].id];
        if (new_indexes)
            new_indexes[order[i].id] = kept - 1;
    }
    lookup->entries.count = kept;
    free(order);
    free(addresses);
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
    VECTOR_RESERVE(lookup->frames, lookup->frames.count + part->frames.count);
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
