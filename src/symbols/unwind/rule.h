/* How to get a caller's registers from those of the code at one address. */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

/* Registers go by DWARF's numbers. The canonical frame address, which is the stack pointer before
 * the call, counts as one more. */
enum { MOST_REGISTERS = 33, REGISTER_CFA = MOST_REGISTERS };

/* A register plus an offset, or else an expression. It has no padding, as rules are interned. */
struct formula {
    const Dwarf_Op *operations; /* libdw's, which last as long as its tables */
    int64_t offset;
    uint32_t operation_count;
    uint16_t base;
    uint8_t target;  /* the register that it gives */
    bool is_address; /* of the value, rather than the value */
};

enum rule_kind {
    RULE_CALL,
    RULE_SIGNAL,      /* the caller was interrupted, so its address is exact */
    RULE_OUTERMOST,   /* there is no caller */
    RULE_OTHER_STACK, /* the caller is on one, which was not copied */
    RULE_GUESS,       /* nothing describes the code; it may keep a frame pointer */
};

/* A register without a formula keeps its value, but the stack pointer becomes the CFA. */
struct rule {
    enum rule_kind kind;
    uint16_t return_register;
    uint16_t count;
    struct formula cfa;
    struct formula registers[MOST_REGISTERS]; /* a stored rule ends after `count` of them */
};

static inline void rule_add_saved(struct rule *rule, unsigned target, int64_t offset_from_cfa) {
    rule->registers[rule->count++] = (struct formula){.offset = offset_from_cfa,
                                                      .base = REGISTER_CFA,
                                                      .target = (uint8_t)target,
                                                      .is_address = true};
}

/* NULL if the register keeps its value. */
static inline const struct formula *rule_formula(const struct rule *rule, unsigned target) {
    for (unsigned i = 0; i < rule->count; i++)
        if (rule->registers[i].target == target)
            return &rule->registers[i];
    return NULL;
}
