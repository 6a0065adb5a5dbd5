/* The binary behind each mapping that unwinding has met. */
#pragma once

#include "symbols/placement.h"
#include "symbols/unwind/rule_book.h"

struct region {
    struct rule_book *book; /* NULL if there is no binary to use */
    const struct elf_file *file;
    struct placement placement;
    bool is_generated; /* no file is to be expected, and frame pointers are */
    bool is_go;
    bool is_given; /* by --binary */
};

/* Start with {.search = {.folders, .recorded_ns}, .given_paths}. */
struct regions {
    struct search search;
    const string_vector *given_paths;

    struct cfi_api api;
    bool has_api;
    struct intern_table mappings, binaries;
    VECTOR(struct region *) by_mapping;
    VECTOR(struct region) by_binary; /* without a placement */
};

void regions_release(struct regions *regions);

/* NULL until the mapping has been added. Any thread may call it, while none is adding. */
const struct region *regions_find(const struct regions *regions, const struct mapping *mapping,
                                  const struct machine *machine);

/* Looks for the binary of a mapping that is new. What is refused leaves a warning. */
void regions_add(struct regions *regions, const struct mapping *mapping,
                 const struct machine *machine);

/* Whether a mapping of this name is of no file on disk. */
bool is_generated_code(struct span path);
