/* A function's machine code, with what each instruction costs and calls. workspace/asm makes these.
 * A listing borrows its texts from the disassembler and the sources, so release it first. Equal
 * names and paths are equal pointers. */
#pragma once

#include "query/source/listing.h"

/* Self is of the samples that were taken here, whichever inlined function they count for. */
struct asm_cost {
    int64_t self[SIDE_COUNT], total[SIDE_COUNT];
    size_t self_until, total_until; /* the entries counted so far, so that none is counted twice */
};

struct asm_callee {
    uint32_t row;
    struct asm_cost cost;
};

/* A line that an instruction comes from: its own, or that of a call which was inlined. */
struct asm_place {
    const char *function, *path;    /* empty if unknown */
    int32_t line;                   /* 0 if unknown */
    const struct source_file *file; /* NULL without a path, or if it is a misfit */
};

enum asm_kind { ASM_PLAIN, ASM_JUMP, ASM_CALL, ASM_UNKNOWN };

struct asm_instruction {
    uint64_t address; /* as linked */
    uint32_t size;
    enum asm_kind kind;
    const char *text;
    const char *label; /* the name of what it jumps to, calls or refers to; may be empty */
    uint64_t label_offset;
    uint64_t datum;       /* the address of what it refers to, if the text does not end in it */
    uint64_t destination; /* of a jump or call, within the binary; 0 if unknown */
    uint32_t first_place, place_count; /* in its part, the outermost first */
    struct asm_cost cost;
    VECTOR(struct asm_callee) callees; /* the largest first */
};

/* The code of one symbol. Cold parts, clones, other builds and inlining give a function several. */
struct asm_part {
    struct machine_code *code;
    const char *binary;
    const char *symbol; /* empty if it has none */
    uint64_t address;
    bool is_host;     /* another function, of which only what was inlined into it is listed */
    bool is_outdated; /* its source file is newer than the binary */
    bool has_side[SIDE_COUNT];
    struct asm_cost cost;
    VECTOR(struct asm_instruction) instructions; /* in order of address; never none */
    VECTOR(struct asm_place) places;
};

/* Cost that belongs to no instruction that can be shown. */
struct asm_unplaced {
    const char *reason; /* and the cure, if there is one */
    struct asm_cost cost;
};

struct asm_listing {
    uint32_t row; /* ROW_ALL for code that has no samples */
    struct asm_cost cost;
    int64_t own_self[SIDE_COUNT];  /* without what was inlined into it, as tables give it */
    int64_t peak;                  /* the largest total of an instruction, on either side */
    VECTOR(struct asm_part) parts; /* the hottest first */
    VECTOR(struct asm_unplaced) unplaced;
    const char *misfit_path; /* of a source file that is not the one that was built, or NULL */
};

void asm_part_release(struct asm_part *part);
void asm_listing_release(struct asm_listing *listing);

/* Puts parts and callees in their order, and finds the peak. */
void asm_listing_order(struct asm_listing *listing);

/* NULL unless one of its instructions starts there. */
const struct asm_instruction *asm_part_find(const struct asm_part *part, uint64_t address);
/* Where the instruction itself is written; NULL if that is unknown. */
const struct asm_place *asm_innermost_place(const struct asm_part *part,
                                            const struct asm_instruction *instruction);
/* Whether it calls a known function, rather than a stub or through a pointer. */
bool asm_is_plain_call(const struct asm_instruction *instruction);
/* From 0 to 1: a total against that of the hottest instruction. */
double asm_heat(const struct asm_listing *listing, int64_t total);

/* Appends "shop.c:12". */
void asm_add_place(const struct asm_place *place, struct buffer *out);
/* Appends what objdump writes after the operands, with `name` for the label. */
void asm_add_label(const struct asm_instruction *instruction, struct span name, struct buffer *out);
/* Appends the text and the label. It is not yet safe to print. */
void asm_add_text(const struct asm_instruction *instruction, struct buffer *out);
