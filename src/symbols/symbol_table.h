/* Names from ELF symbol tables. */
#pragma once

#include "symbols/lookup.h"

/* Sets the symbol of each entry that has none and lies within a function's stated size. The nearest
 * symbol below is no answer: in a stripped library it is usually another function's. For a perf
 * recording, a symbol that states no size reaches to the next. False if the file has no table of
 * that type. */
bool symbol_table_resolve(struct lookup *lookup, const struct elf_file *file, GElf_Word type);

/* The value of a symbol in the full table; 0 if there is none. */
uint64_t symbol_table_find(const struct elf_file *file, const char *name);
