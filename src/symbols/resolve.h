/* Finds the frames of a binary's addresses, from its debug information and its symbol tables. */
#pragma once

#include "symbols/lookup.h"
#include "symbols/search.h"

/* Sorts the entries, drops repeats, and finds their frames. */
void resolve_lookup(struct lookup *lookup, struct search *search, const struct elf_file *binary);

/* Whether the binary's own symbol table covers any entry. The lookup is only fit to be released. */
bool resolve_finds_own_symbol(struct lookup *lookup, const struct elf_file *binary);
