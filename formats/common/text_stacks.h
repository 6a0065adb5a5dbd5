/* Turns stacks written as "root;...;leaf" into nodes. Shared by every format that writes them so.
 */
#pragma once

#include "base/paths/table.h"
#include "model/builder.h"

/* Start with {.builder, .make_frame, .context}. */
struct text_stacks {
    struct builder *builder;
    /* The frame for a trimmed, non-empty text, or 0 to leave it out. Its answer is remembered.
     * If NULL, the text is the frame's name. */
    uint32_t (*make_frame)(void *context, struct span text);
    void *context;

    struct path_table paths;
    struct key_table frames; /* by their texts */
};

/* Give many stacks at once where possible: it is several times faster. Empty frames are left out.
 * The ';' of a Rust array type, as in "[u8; 2]", does not separate. */
void text_stacks_resolve(struct text_stacks *stacks, const struct span *texts, size_t count,
                         uint32_t *nodes);
/* The same in the two parts that base/paths/table.h describes. */
void text_stacks_plan(const struct text_stacks *stacks, const struct span *texts, size_t count,
                      struct path_plan *plan);
uint32_t text_stacks_follow(struct text_stacks *stacks, struct path_plan *plan);
void text_stacks_release(struct text_stacks *stacks);

/* At least the depth of the stack, and exact if that may be past the limit. */
size_t text_stack_depth_bound(struct span text);
