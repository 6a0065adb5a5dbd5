/* Decides which frame of a stack answers for it: the innermost one, unless that only did more of
 * what it was asked to. */
#pragma once

#include "query/compare/comparison.h"

enum blame {
    BLAME_LIBRARY = 1 << 0, /* of a runtime, the system or a standard library */
    BLAME_CALLER = 1 << 1,  /* it changed under one caller and not under the others */
    BLAME_ABSORBS = 1 << 2, /* all that it calls changed alike */
};

/* enum blame by row, for the caller to free. */
uint8_t *blame_rows(const struct comparison *comparison);

/* Who answers for a stack, as far as it has been read from the root. Start from zero. */
struct charge {
    uint32_t row, node;
    uint32_t callee; /* the row just below, or 0 */
    uint64_t path;   /* a hash of the rows down to `row` */
    uint64_t stack;  /* and of all that were read */
    bool is_final;
};

static inline struct charge charge_extend(struct charge charge, const uint8_t *blames, uint32_t row,
                                          uint32_t node) {
    if (charge.row && !charge.callee)
        charge.callee = row;
    if (!row || charge.is_final)
        return charge;
    const uint8_t blame = blames[row];
    charge.stack = (charge.stack ^ row ^ charge.stack >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    const bool is_in_program = charge.row && !(blames[charge.row] & BLAME_LIBRARY);
    const bool passes_up =
        (blame & BLAME_CALLER && charge.row) || (blame & BLAME_LIBRARY && is_in_program);
    if (!passes_up)
        charge = (struct charge){row, node, 0, charge.stack, charge.stack, false};
    /* A library may call back into the program, which must still answer for itself. */
    charge.is_final = blame & BLAME_ABSORBS && !(blame & BLAME_LIBRARY);
    return charge;
}
