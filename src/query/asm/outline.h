/* A listing's parts as the lines that a report and the viewer both show. It borrows from the
 * listing. */
#pragma once

#include "query/asm/asm_listing.h"

#define NO_LINE SIZE_MAX

enum outline_kind {
    OUTLINE_PART,
    OUTLINE_REMARK,
    OUTLINE_SOURCE,
    OUTLINE_INSTRUCTION,
    OUTLINE_CALLEE,
    OUTLINE_GAP, /* instructions of the host that are left out */
    OUTLINE_BLANK,
};

/* The arrows that pass a line, with a bit for each lane; lane 0 is next to the text. */
struct lanes {
    uint8_t up, down;
    uint8_t turns; /* those that start or end here */
};

struct outline_line {
    enum outline_kind kind;
    const struct asm_part *part;               /* NULL between parts */
    const struct asm_instruction *instruction; /* also for the source above it, and its callees */
    const struct asm_place *place;             /* of source, or of what is beside an instruction */
    const struct asm_callee *callee;
    char *remark;
    uint32_t depth; /* of a place: how many calls it is inlined through */

    size_t target; /* the line that it jumps to, or NO_LINE */
    bool is_target;
    uint8_t lane_plus_one; /* of its jump; 0 if that has no arrow */
    struct lanes lanes;
};

enum source_layout {
    SOURCE_HIDDEN,
    SOURCE_BETWEEN, /* on lines of its own */
    SOURCE_BESIDE,  /* on the line of its first instruction, if that leaves room */
};

/* The room for an instruction that has its source beside it. */
enum { BESIDE_COLUMNS = 40 };

struct outline {
    VECTOR(struct outline_line) lines;
    enum source_layout layout;
    int address_digits;
    unsigned lane_count; /* that arrows take */
};

/* It has no arrows until arrows.h lays them. */
struct outline outline_new(const struct asm_listing *listing, enum source_layout layout);
void outline_release(struct outline *outline);

/* The line of an instruction of a binary, or NO_LINE. */
size_t outline_find(const struct outline *outline, const struct machine_code *code,
                    uint64_t address);
/* What the line is charged with; NULL if nothing. */
const struct asm_cost *outline_cost(const struct outline_line *line);
/* Appends what to say of a part, before the name of its binary. */
void outline_add_part_title(const struct asm_part *part, struct span symbol, bool is_comparison,
                            struct buffer *out);
