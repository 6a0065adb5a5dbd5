/* A file's call frame information, read by libdw and reduced to rules. For one thread at a time. */
#pragma once

#include "symbols/elf_file.h"
#include "symbols/unwind/machine.h"

// clang-format off
#define CFI_FUNCTIONS(X) \
    X(dwarf_cfi_addrframe) X(dwarf_cfi_end) X(dwarf_frame_cfa) \
    X(dwarf_frame_info) X(dwarf_frame_register) X(dwarf_getcfi) \
    X(dwarf_getcfi_elf) X(elf_compress) X(elf_compress_gnu)
// clang-format on

struct cfi_api {
    CFI_FUNCTIONS(DYNAMIC_MEMBER)
};

bool cfi_api_load(struct cfi_api *api, struct error *error);

/* False if the table, which may be NULL, has nothing usable for the address as linked. */
bool cfi_find_rule(const struct cfi_api *api, Dwarf_CFI *table, const struct machine *machine,
                   uint64_t address, struct rule *rule);
