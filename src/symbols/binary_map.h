/* Decides which binary stands behind each mapping of a profile, and gathers its addresses. */
#pragma once

#include "symbols/lookup.h"
#include "symbols/placement.h"
#include "symbols/search.h"

/* One file, with the addresses of all the mappings that it stands behind. */
struct binary {
    struct elf_file *file;         /* NULL for the kernel or a module that kallsyms must name */
    const struct mapping *mapping; /* in that case */
    struct lookup lookup;          /* its builder is its own, and takes its notes too */
    id_vector frames;              /* the profile's, one for each entry until those are sorted */
    id_vector exported, spelled;   /* its strings in the profile, as they are and as names */
    bool is_given;                 /* by --binary */
    bool is_claimed;               /* a mapping has its name or its build id */
    bool is_wanted;                /* it was chosen for some addresses */
    bool is_refused;
};

/* What is known about one mapping. */
struct region {
    VECTOR(uint64_t) addresses; /* of frames without names */
    id_vector frames;           /* the same */
    struct binary *binary;      /* NULL if there is none */
    struct placement placement;
    bool has_names;
    bool is_kernel;
};

/* Start with {.search}, whose builder has the profile. */
struct binary_map {
    struct search search;
    struct region *regions; /* by mapping */
    VECTOR(struct binary *) binaries;
    uint32_t *entries; /* by frame, its index in its binary's lookup; or NO_ENTRY */
    /* A fleet's profile has many mappings of one file, which is looked for once. */
    struct intern_table searched;
    VECTOR(struct binary *) found;
};

#define NO_ENTRY UINT32_MAX

bool frame_lacks_name(const struct profile *profile, const struct frame *frame);

/* `given` are the paths from --binary. False, with nothing to release, if every frame has a name.
 */
bool binary_map_find(struct binary_map *map, const string_vector *given);
void binary_map_release(struct binary_map *map);
