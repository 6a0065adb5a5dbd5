/* Names from ELF symbol tables. */
#pragma once

#include "symbols/lookup.h"

/* Sets the symbol of each entry that lies within a function's stated size. The nearest symbol below
 * is no answer: in a stripped library it is usually another function's. False if the file has no
 * table of that type. */
bool symbol_table_resolve(struct lookup *lookup, const struct elf_file *file, GElf_Word type);

/* The entry's symbol, without its version, as one of the lookup's strings; 0 if it has none. */
uint32_t symbol_name(struct lookup *lookup, const struct lookup_entry *entry);
