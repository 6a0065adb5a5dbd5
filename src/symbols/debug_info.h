/* Names, lines and inlined calls from DWARF. */
#pragma once

#include "symbols/lookup.h"
#include "symbols/search.h"

/* Adds the frames of every entry that the debug information in `file` covers, which is `binary` or
 * its debug file. Only the units that hold entries are read, on all threads. The entries are sorted
 * and have their symbols. */
void debug_info_resolve(struct lookup *lookup, struct search *search, const struct elf_file *binary,
                        const struct elf_file *file);
