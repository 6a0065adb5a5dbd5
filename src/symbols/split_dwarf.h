/* Split DWARF: a binary keeps a skeleton of each unit, with its lines, and the functions are in a
 * .dwo file or in a package of them, a .dwp.
 *
 * libdw is not left to join the two. It would open whatever path the binary names, would not look
 * under --symbols, and in Debian 12 knows no packages. */
#pragma once

#include "symbols/debug_sections.h"
#include "symbols/debug_unit.h"
#include "symbols/search.h"

struct split_unit {
    struct elf_file *file; /* NULL if it is in the package */
    struct debug_sections sections;
    struct debug_view view;
};

/* Points `unit`, a skeleton, at its other half, from `package` (which may be zeroed) or else from
 * its .dwo. False, with the file's name as the error, if neither has it. Close it either way. Any
 * thread may call it, and it leaves no notes. */
bool split_unit_open(struct split_unit *split, struct debug_unit *unit, const struct search *search,
                     const struct debug_sections *skeletons, const struct debug_sections *package,
                     struct error *error);
void split_unit_close(struct split_unit *split);
