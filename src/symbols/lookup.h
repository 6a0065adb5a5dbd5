/* A batch of one binary's addresses, and the frames found for them. */
#pragma once

#include "model/builder.h"
#include "symbols/elf_file.h"

struct lookup_entry {
    uint64_t address; /* as linked */
    uint32_t symbol;  /* its name in a symbol table, among the lookup's strings; or 0 */
    uint32_t scope;   /* for the reader of DWARF */
    uint32_t first_frame, frame_count;
};

/* Start with {.strings}, and add entries with only their addresses, in any order. If that builder
 * is marked as a perf recording, functions get the names that perf gives them. */
struct lookup {
    struct builder *strings; /* holds the names and files of the frames */
    VECTOR(struct lookup_entry) entries;
    VECTOR(struct frame) frames; /* of each entry, the innermost first */
};

static inline void lookup_release(struct lookup *lookup) {
    VECTOR_RELEASE(lookup->entries);
    VECTOR_RELEASE(lookup->frames);
}

/* Sorts the entries and drops repeats. `new_indexes`, unless NULL, is told where each went. */
void lookup_sort(struct lookup *lookup, uint32_t *new_indexes);

/* The index of the first entry at or above an address. */
static inline size_t lookup_seek(const struct lookup *lookup, uint64_t address) {
    size_t low = 0;
    for (size_t high = lookup->entries.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (lookup->entries.items[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds the next frame outwards. One entry's frames are added together. */
static inline void lookup_add_frame(struct lookup *lookup, struct lookup_entry *entry,
                                    struct frame frame) {
    if (!entry->frame_count++)
        entry->first_frame = (uint32_t)lookup->frames.count;
    VECTOR_PUSH(lookup->frames, frame);
}

/* Gives the entries that have a symbol and no frames a frame of that name. */
void lookup_add_symbol_frames(struct lookup *lookup);

/* Shares the work between threads. Each part is a lookup with strings of its own, for the entries
 * that `members[index]` lists in order. It has no symbols: an outermost frame takes its entry's
 * afterwards, unless the part gave it a system name to say that its own name is as good. */
void lookup_in_parts(struct lookup *lookup, const id_vector *members, size_t count,
                     void (*resolve)(void *context, struct lookup *part, size_t index),
                     void *context);

/* One of the lookup's strings as another builder's. `known` remembers them, and starts empty. */
uint32_t lookup_export(const struct lookup *lookup, uint32_t string, struct builder *into,
                       id_vector *known);
