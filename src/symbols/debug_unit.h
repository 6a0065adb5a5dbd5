/* The frames that one compilation unit of DWARF gives to addresses. */
#pragma once

#include "symbols/lookup.h"

struct debug_unit {
    Dwarf_Die lines; /* the unit, or the skeleton of a split one */
    Dwarf_Die tree;  /* the unit that has the functions */
    const char *end; /* of the tree's bytes */

    /* Only for a split unit. */
    uint64_t split_base;     /* the skeleton's lowest address */
    struct span range_lists; /* its own, in DWARF 5 */
};

/* Code that the linker dropped is left at address 0, and may reach into real code. */
static inline bool debug_range_is_live(const struct elf_file *file, uint64_t start) {
    return start && elf_file_has_code_at(file, start);
}

/* Adds the frames of the entries in `members`, as a part of a lookup does. */
void debug_unit_resolve(struct lookup *lookup, const struct elf_file *file, struct debug_unit unit,
                        const id_vector *members);
