/* How a reader has copies of stacks turned into addresses, without seeing the binaries that it
 * takes. symbols/unwind/unwind.h makes one. */
#pragma once

#include "model/builder.h"

/* A thread's state in user space, as the kernel's perf events record it. Bytes need no alignment,
 * and are little-endian. */
struct stack_copy {
    struct span registers;  /* 8 bytes for each set bit of the mask, lowest first */
    uint64_t register_mask; /* perf's sample_regs_user */
    bool is_32_bit;
    struct span stack;   /* the valid bytes, from the stack pointer up */
    uint32_t asked_size; /* how many bytes the recorder made room for */
    const void *process; /* the reader's own, for find_mapping */
    uint64_t time;       /* likewise */

    /* The rest is the result. The addresses last until the unwinder is next used. */
    const uint64_t *addresses; /* leaf first; return addresses are stepped back by one byte */
    uint32_t depth;            /* 0 only if the registers do not say where the thread was */
    bool is_cut;               /* callers are missing, so it belongs under a FRAME_TRUNCATED */
};

struct unwind_batch {
    struct span architecture; /* as uname says it; if empty, the masks decide */
    struct stack_copy *copies;
    size_t count; /* some hundreds or more keep every thread busy */

    /* Holds the mappings' strings, and takes the warnings and the cure for cut stacks. */
    struct builder *builder;
    /* The executable mapping, of a file or not, that held the address when the copy was made; or
     * NULL. It stays as it is until `unwind` returns. Several threads call this at once. */
    const struct mapping *(*find_mapping)(const void *context, const struct stack_copy *copy,
                                          uint64_t address);
    const void *context;
};

/* It remembers what it learns, so one serves all the batches of an input, one at a time. */
struct unwinder {
    /* Fills in every copy's result. It fails only if the task is cancelled. */
    bool (*unwind)(struct unwinder *unwinder, const struct unwind_batch *batch,
                   struct error *error);
};
