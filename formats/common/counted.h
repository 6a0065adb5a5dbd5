/* Folded stacks that one known program writes: a count of samples ends each line, and the stack
 * holds what becomes labels. Such a reader takes a line at a time and resolves it itself. */
#pragma once

#include "formats/common/text_stacks.h"
#include "formats/reader.h"

struct counted_dialect {
    /* Whether the producer wrote this stack. Other lines are skipped. */
    bool (*is_own)(struct span stack);
    const char *what; /* such a stack is, for the message about a skipped line */
    /* As in struct text_stacks; the context is the profile. */
    uint32_t (*make_frame)(void *builder, struct span text);
    /* Sets the stack's node, with `stacks`, and returns its labels. */
    uint32_t (*resolve)(void *context, struct text_stacks *stacks, struct span stack,
                        uint32_t *node);
    void *context;
};

bool counted_read(struct reader *reader, const struct counted_dialect *dialect);
