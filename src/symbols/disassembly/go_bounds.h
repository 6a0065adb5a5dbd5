/* The bounds of a Go function that has no symbol, from the names in the runtime's table. */
#pragma once

#include "model/builder.h"
#include "symbols/disassembly/address_map.h"

/* Its size is 0 if the address is in none. `strings` takes the names that are met. */
struct extent go_bounds_find(const struct elf_file *file, struct builder *strings,
                             uint64_t address);
