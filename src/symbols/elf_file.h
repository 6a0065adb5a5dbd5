/* An open ELF file: a program, a library or the debug information of one. */
#pragma once

#include "base/span.h"
#include "base/vector.h"
#include "symbols/elfutils.h"

/* A loadable segment that holds code. */
struct code_segment {
    uint64_t address, size, file_offset;
};

/* A kernel module is not linked for any address, so its code is taken to start here. */
enum { MODULE_ADDRESS = 0x1000 };

struct elf_file {
    const struct elfutils *api;
    char *path;
    char *home;     /* where it was when it ran, if this is a copy or in a container; or NULL */
    char *root;     /* of the container that it is in, or NULL */
    char *build_id; /* in lower-case hex; empty if it has none */
    int descriptor;
    Elf *elf;
    GElf_Ehdr header;
    bool is_fixed;  /* it is always loaded at the addresses it was linked for */
    bool is_thumb;  /* the lowest bit of a function's address is a flag */
    bool is_hollow; /* a debug file, whose code and true file offsets are gone */
    uint64_t base;  /* the address of the file's first byte */
    VECTOR(struct code_segment) segments;
    VECTOR(uint64_t) ends;            /* of every loadable segment, code or not */
    VECTOR(uint64_t) module_sections; /* the address of each; empty unless it is a kernel module */
};

/* NULL on failure; the error gives the cause alone. */
struct elf_file *elf_file_open(const struct elfutils *api, const char *path, struct error *error);
/* The same for a copy of an image in memory. `name` stands as its path. */
struct elf_file *elf_file_of_bytes(const struct elfutils *api, const char *name, struct span bytes,
                                   struct error *error);
void elf_file_close(struct elf_file *file);

struct elf_section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
    struct span bytes; /* as they are in the file; none if it has none or is cut short */
};

/* Steps through the sections, from a zeroed one. */
bool elf_file_next_section(const struct elf_file *file, struct elf_section *section);
/* Zeroed if there is none. */
struct elf_section elf_file_section(const struct elf_file *file, const char *name);
/* A number in the file's byte order; 0 unless it lies within `bytes`. */
uint64_t elf_file_number(const struct elf_file *file, struct span bytes, uint64_t at, size_t size);

uint64_t elf_file_symbol_address(const struct elf_file *file, const GElf_Sym *symbol);
bool elf_file_has_code_at(const struct elf_file *file, uint64_t address);
/* Ignores letter case, and the zeroes with which perf pads a short id. False if it has none. */
bool elf_file_has_build_id(const struct elf_file *file, struct span build_id);
/* The checksum that a debug link holds. */
uint32_t elf_file_checksum(const struct elf_file *file);

/* The caller frees it. */
char *build_id_format(const void *bytes, ssize_t length);
