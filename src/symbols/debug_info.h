/* Names, lines and inlined calls from DWARF. */
#pragma once

#include "symbols/lookup.h"

/* Adds the frames of every entry that the debug information covers, walking once through each
 * compilation unit that holds any. The entries are sorted and have their symbols. */
void debug_info_resolve(struct lookup *lookup, const struct elf_file *file, Dwarf *dwarf);
