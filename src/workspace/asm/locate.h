/* Finds the instruction of each site, or why it has none. */
#pragma once

#include "query/asm/sites.h"
#include "symbols/disassembly/code_library.h"

struct location {
    const char *lack; /* NULL if the rest is known */
    struct machine_code *code;
    const struct machine_function *function; /* described */
    uint64_t address;                        /* as linked */
    size_t instruction;
};

/* One for each site, for the caller to free. */
struct location *locate_sites(struct code_library *library, const struct sites *sites);

/* The row whose frames lie in a function; ROW_ALL if none does. */
uint32_t locate_row(struct code_library *library, const struct analysis *analysis,
                    const struct machine_code *code, const struct machine_function *function);
