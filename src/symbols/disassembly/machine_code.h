/* The machine code of one binary, decoded a function at a time and kept. */
#pragma once

#include "symbols/disassembly/address_map.h"
#include "symbols/disassembly/decoder.h"
#include "symbols/search.h"

/* Texts here are strings of the search's builder. */
struct machine_instruction {
    uint64_t address;
    struct decoded decoded;
    uint64_t destination; /* the target, or that of a jump or call through a slot; 0 if unknown */
    uint32_t text;
    uint32_t label; /* what holds the target or the datum; 0 if it has no name */
    uint64_t label_offset;
    uint32_t first_frame, frame_count; /* the innermost first */
};

struct machine_function {
    struct extent extent;
    uint32_t name;                       /* 0 if it has none */
    const struct machine_function *cold; /* the part that the compiler moved away, or NULL */
    VECTOR(struct machine_instruction) instructions;
    VECTOR(struct frame) frames;
};

struct machine_code {
    struct search *search;
    struct elf_file *elf, *debug;
    struct decoder *decoder;
    struct address_map map;
    struct intern_table starts;
    VECTOR(struct machine_function *) functions; /* by id of their starts */
    size_t described;                            /* how many of them are */
};

/* Takes over the ELF file. NULL on failure; the error names it. */
struct machine_code *machine_code_new(struct search *search, struct elf_file *elf,
                                      struct error *error);
void machine_code_free(struct machine_code *file);

/* The function that holds an address as linked; NULL if none is known to. It has no frames, and
 * only the names of the symbol table, until it is described. */
const struct machine_function *machine_code_function(struct machine_code *file, uint64_t address);
/* Describes all functions asked for since the last time, in one reading of the debug information.
 */
void machine_code_describe(struct machine_code *file);

/* The index of the instruction that holds an address of the function. */
size_t machine_function_seek(const struct machine_function *function, uint64_t address);
