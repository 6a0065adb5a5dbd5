/* The sections of DWARF that names and lines need, ready to be read by several threads.
 *
 * libdw would inflate every section of a file, one after another and with zlib, and one of its
 * handles serves one thread. So it is shown these bytes instead, through a view for each thread. */
#pragma once

#include "symbols/elf_file.h"

enum debug_section {
    DEBUG_INFO,
    DEBUG_ABBREV,
    DEBUG_LINE,
    DEBUG_STR,
    DEBUG_LINE_STR,
    DEBUG_STR_OFFSETS,
    DEBUG_ADDR,
    DEBUG_RANGES,
    DEBUG_RNGLISTS,
    DEBUG_CU_INDEX,
    DEBUG_SECTION_COUNT
};

struct debug_sections {
    const struct elf_file *file;
    struct span bytes[DEBUG_SECTION_COUNT];
    char *owned[DEBUG_SECTION_COUNT]; /* of those that were inflated or relocated */
    bool is_split;                    /* from a .dwo or a .dwp */
    bool is_damaged;                  /* one could not be inflated, and is left empty */
};

/* Without inflating anything. */
bool debug_sections_exist(const struct elf_file *file);
struct debug_sections debug_sections_read(const struct elf_file *file, bool is_split);
void debug_sections_release(struct debug_sections *sections);

struct debug_view {
    const struct elfutils *api;
    Dwarf *dwarf; /* NULL if libdw refuses the sections */
    Elf *elf;
    char *names;
};

/* Copies nothing, so the bytes must outlast it. */
struct debug_view debug_view_open(const struct debug_sections *sections);
/* A zeroed one may be closed too. */
void debug_view_close(struct debug_view *view);
