/* An unwinder with the mappings of one process, as a reader would have it. */
#pragma once

#include "symbols/unwind/unwind.h"

#define UNWIND_PROGRAMS SOURCE_DIR "/tests/producers/unwind"

/* Start with {.architecture}; the vectors of --symbols and --binary may be added to. */
struct unwinding {
    const char *architecture;
    string_vector folders, binaries;
    struct builder *builder;
    struct unwinder *unwinder;
    VECTOR(struct mapping) mappings;
};

/* The path and build id are taken from the arguments. A NULL id is that of the file now there. */
void unwinding_map(struct unwinding *unwinding, struct mapping mapping, const char *path,
                   const char *build_id);
void unwinding_run(struct unwinding *unwinding, struct stack_copy *copies, size_t count);
/* The cure for cut stacks, then each note on a line. */
const char *unwinding_remarks(const struct unwinding *unwinding);
void unwinding_release(struct unwinding *unwinding);

/* Leaf first, in hex, and ending in " cut" if it is. The caller frees it. */
char *chain_format(const uint64_t *addresses, size_t depth, bool is_cut);
