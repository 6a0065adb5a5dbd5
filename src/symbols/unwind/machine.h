/* What unwinding needs to know of each kind of processor. */
#pragma once

#include "base/span.h"
#include "symbols/unwind/rule.h"

enum { NO_REGISTER = UINT8_MAX };

/* DWARF's numbers for registers that someone else has put in a row; NO_REGISTER for the unused. */
struct register_order {
    const uint8_t *numbers;
    size_t count;
};

struct machine {
    unsigned elf_machine;
    unsigned word_size;
    unsigned register_count;
    uint8_t pc, sp, fp;
    uint8_t return_register;    /* `pc` where a call pushes its return address */
    struct register_order bits; /* of perf's mask */
    struct span sigreturn_code; /* what a signal handler returns to; empty if it varies */
    unsigned sigreturn_second;  /* the offset in it of the second of its two instructions */
    unsigned signal_offset;     /* from the stack pointer there to the interrupted registers */
    struct register_order signal_order;
};

/* NULL if its stacks cannot be unwound. */
const struct machine *machine_find(struct span architecture, uint64_t register_mask,
                                   bool is_32_bit);

/* Such a machine's frame pointer also says nothing of where the frame ends. */
static inline bool machine_has_link_register(const struct machine *machine) {
    return machine->return_register != machine->pc;
}

/* Rules for code without call frame information. */

/* It has pushed that many words since it was called, and changed no register that matters. */
struct rule machine_stub_rule(const struct machine *machine, unsigned pushed_words);
struct rule machine_frame_pointer_rule(const struct machine *machine);
struct rule machine_signal_rule(const struct machine *machine);
