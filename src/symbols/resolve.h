/* Finds the frames of a binary's addresses, from its debug information and its symbol tables. */
#pragma once

#include "symbols/lookup.h"
#include "symbols/search.h"

/* Sorts the entries, drops repeats, and finds their frames. */
void resolve_lookup(struct lookup *lookup, struct search *search, const struct elf_file *binary);
