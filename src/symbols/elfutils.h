/* The functions of libdw and libelf that symbolizing needs. libdwfl is left alone on purpose: it
 * opens files by itself, and may ask a debuginfod server for them. */
#pragma once

#include "base/system/dynamic_library.h"

#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>

// clang-format off
#define ELFUTILS_FUNCTIONS(X) \
    X(dwarf_attr) X(dwarf_attr_integrate) X(dwarf_begin_elf) \
    X(dwarf_child) X(dwarf_cu_die) X(dwarf_end) \
    X(dwarf_filesrc) X(dwarf_formstring) X(dwarf_formudata) \
    X(dwarf_get_units) X(dwarf_getsrc_die) X(dwarf_getsrcfiles) \
    X(dwarf_lineno) X(dwarf_linesrc) X(dwarf_ranges) \
    X(dwarf_setalt) X(dwarf_siblingof) X(dwarf_tag) \
    X(dwelf_dwarf_gnu_debugaltlink) X(dwelf_elf_gnu_build_id) X(dwelf_elf_gnu_debuglink) \
    X(elf_begin) X(elf_end) X(elf_getdata) \
    X(elf_getphdrnum) X(elf_nextscn) X(elf_rawfile) \
    X(elf_strptr) X(elf_version) X(gelf_getehdr) \
    X(gelf_getphdr) X(gelf_getshdr) X(gelf_getsym) \
    X(dwarf_cu_info) X(dwarf_dieoffset) X(dwarf_formaddr) \
    X(dwarf_offdie) X(elf_getscn) \
    X(elf_getshdrstrndx) X(elf_newdata) X(elf_newscn) \
    X(gelf_getchdr) X(gelf_getrel) X(gelf_getrela) \
    X(gelf_newehdr) X(gelf_update_ehdr) X(gelf_update_shdr)
// clang-format on

struct elfutils {
    ELFUTILS_FUNCTIONS(DYNAMIC_MEMBER)
};

bool elfutils_load(struct elfutils *api, struct error *error);
