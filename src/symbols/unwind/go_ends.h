/* The functions of Go's runtime at which a stack ends. Its tables give them callers like any other,
 * and what lies in those places is left over from earlier. */
#pragma once

#include "symbols/elf_file.h"

enum go_end { GO_NO_END, GO_ROOT, GO_OTHER_STACK };

struct go_end_range {
    uint64_t address, size;
    enum go_end end;
};

typedef VECTOR(struct go_end_range) go_end_vector;

/* By the file's symbol table; none if it has none. */
go_end_vector go_ends_find(const struct elf_file *file);
enum go_end go_end_at(const go_end_vector *ends, uint64_t address);
