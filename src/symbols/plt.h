/* Names for the stubs through which a binary calls other binaries, such as "malloc@plt". */
#pragma once

#include "symbols/lookup.h"

/* Sets the symbol of each entry that lies in a stub. The entries are sorted. Returns how many lie
 * among the stubs, named or not. */
size_t plt_resolve(struct lookup *lookup, const struct elf_file *file);
