/* A file's .debug_frame, opened without the rest of its DWARF, all of which libdw would inflate. */
#pragma once

#include "symbols/unwind/cfi.h"

struct debug_frame {
    Dwarf_CFI *table; /* NULL if there is none that can be read */
    Dwarf *dwarf;
    Elf *elf;
};

/* The file may be NULL. It must outlast the result. */
struct debug_frame debug_frame_open(const struct cfi_api *api, const struct elf_file *file);
/* A zeroed one may be closed too. */
void debug_frame_close(const struct elfutils *api, const struct debug_frame *frame);
