/* The sections of an ELF file, with their names and bytes. */
#pragma once

#include "symbols/elf_file.h"

struct section {
    Elf_Scn *handle;
    GElf_Shdr header;
    struct span name;
    struct span bytes; /* as they are in the file; empty if it has none of them */
};

/* Steps on from a zeroed section; false after the last. */
bool section_next(const struct elf_file *file, struct section *section);

/* A little-endian number of up to 8 bytes; 0 past the end. */
uint64_t bytes_number(struct span bytes, uint64_t at, size_t size);

/* The bytes of the file from a place in a code segment, at most `size` of them. */
struct span code_bytes(const struct elf_file *file, uint64_t address, uint64_t size);
