/* The binaries that were looked for in order to disassemble them. Each is looked for once. */
#pragma once

#include "symbols/disassembly/machine_code.h"

struct code_library;

/* `folders` and `binaries` are those of --symbols and --binary, and must outlast it. */
struct code_library *code_library_new(const string_vector *folders, const string_vector *binaries);
void code_library_free(struct code_library *library);

struct found_code {
    struct machine_code *file; /* NULL if there is none */
    const char *lack;          /* then why, and what to do about it */
};

/* What it gives lasts as long as the library. */
struct found_code code_library_find(struct code_library *library, const struct profile *profile,
                                    const struct mapping *mapping);

/* Keeps a terminated copy, which is the same pointer for the same text. */
const char *code_library_keep(struct code_library *library, struct span text);
/* One of the strings that its files speak of. */
const char *code_library_text(const struct code_library *library, uint32_t string);
