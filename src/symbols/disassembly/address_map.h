/* What lies at each address of a binary: functions, variables and the slots that the loader fills.
 */
#pragma once

#include "symbols/elf_file.h"

struct extent {
    uint64_t address, size;
    const char *name; /* NULL if only its bounds are known */
    uint64_t pointee; /* of a slot that has no name: the address that it is filled with */
};
typedef VECTOR(struct extent) extent_vector;

/* Each vector is in order of address. Names last as long as the files are open. */
struct address_map {
    extent_vector functions, variables, slots;
    extent_vector unsized; /* functions that state no size, and so reach to whatever is next */
    extent_vector unnamed; /* stubs, and functions as the table for unwinding has them */
};

/* `debug` may be NULL. */
struct address_map address_map_read(const struct elf_file *binary, const struct elf_file *debug);
void address_map_release(struct address_map *map);

/* For one that is found later. Extents that were handed out move. */
void address_map_add_function(struct address_map *map, struct extent extent);

/* These give NULL if there is none. */
const struct extent *extent_at(const extent_vector *extents, uint64_t address);
const struct extent *address_map_function(const struct address_map *map, uint64_t address);
