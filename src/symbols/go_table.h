/* Names, lines and inlined calls from .gopclntab, the table that Go's runtime prints stacks from.
 * Even a stripped Go program has it. */
#pragma once

#include "symbols/lookup.h"

/* Whether the file has a table of Go 1.16 or later. */
bool go_table_exists(const struct elf_file *file);

/* Adds the frames of the entries that have none and lie in Go code. The entries are sorted. */
void go_table_resolve(struct lookup *lookup, const struct elf_file *file);
