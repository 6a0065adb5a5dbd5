/* A batch of one binary's addresses, and the frames found for them. */
#pragma once

#include "model/builder.h"
#include "symbols/elf_file.h"

struct lookup_entry {
    uint64_t address;   /* as linked */
    const char *symbol; /* from a symbol table; only while the lookup runs */
    uint32_t scope;     /* for debug_info.c */
    uint32_t first_frame, frame_count;
};

/* Start with {.strings}, and add entries with only their addresses, in any order. */
struct lookup {
    struct builder *strings; /* holds the names and files of the frames */
    VECTOR(struct lookup_entry) entries;
    VECTOR(struct frame) frames; /* of each entry, the innermost first */
};

static inline void lookup_release(struct lookup *lookup) {
    VECTOR_RELEASE(lookup->entries);
    VECTOR_RELEASE(lookup->frames);
}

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
