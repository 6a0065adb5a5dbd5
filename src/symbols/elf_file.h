/* An open ELF file: a program, a library or the debug information of one. */
#pragma once

#include "base/span.h"
#include "base/vector.h"
#include "symbols/elfutils.h"

/* A loadable segment that holds code. */
struct code_segment {
    uint64_t address, size, file_offset;
};

struct elf_file {
    const struct elfutils *api;
    char *path;
    char *build_id; /* in lower-case hex; empty if it has none */
    int descriptor;
    Elf *elf;
    bool is_fixed;  /* it is always loaded at the addresses it was linked for */
    bool is_thumb;  /* the lowest bit of a function's address is a flag */
    bool is_hollow; /* a debug file, whose code and true file offsets are gone */
    uint64_t base;  /* the address of the file's first byte */
    VECTOR(struct code_segment) segments;
    VECTOR(uint64_t) ends; /* of every loadable segment, code or not */
};

/* NULL on failure; the error gives the cause alone. */
struct elf_file *elf_file_open(const struct elfutils *api, const char *path, struct error *error);
void elf_file_close(struct elf_file *file);

bool elf_file_has_code_at(const struct elf_file *file, uint64_t address);
/* Ignores letter case, and the zeroes with which perf pads a short id. False if it has none. */
bool elf_file_has_build_id(const struct elf_file *file, struct span build_id);
/* The checksum that a debug link holds. */
uint32_t elf_file_checksum(const struct elf_file *file);

/* The caller frees it. */
char *build_id_format(const void *bytes, ssize_t length);
