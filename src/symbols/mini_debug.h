/* MiniDebugInfo: the symbols that a stripped binary does not export, compressed inside it. */
#pragma once

#include "symbols/elf_file.h"

/* The file in .gnu_debugdata, which the caller closes. NULL if there is none, with an empty error,
 * or if it cannot be read. */
struct elf_file *mini_debug_open(const struct elf_file *binary, struct error *error);
