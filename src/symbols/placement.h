/* Turns the addresses of a running process into those that a binary was linked for. */
#pragma once

#include "model/profile.h"
#include "symbols/elf_file.h"

struct placement {
    uint64_t bias;       /* is subtracted from an address */
    bool is_misfit;      /* the mapping cannot be of this file, so nothing is placed */
    bool is_file_offset; /* what remains is an offset in the file */
};

/* Producers describe a mapping in several ways, and some leave it out. `addresses` are those that
 * the profile has in it. */
struct placement placement_find(const struct elf_file *file, const struct mapping *mapping,
                                const uint64_t *addresses, size_t count);

/* For a profile without build ids, the one sign of another build: false if the mapping does not end
 * where a segment of the file does. */
bool placement_fits(struct placement placement, const struct elf_file *file,
                    const struct mapping *mapping);

/* 0 unless the address lies in the file's code. */
uint64_t placement_apply(struct placement placement, const struct elf_file *file, uint64_t address);
