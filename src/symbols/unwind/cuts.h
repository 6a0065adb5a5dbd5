/* Counts why stacks were cut, to tell the user what would cure most of them. */
#pragma once

#include "symbols/unwind/walk.h"

/* A zeroed one is empty. */
struct cuts {
    struct intern_table causes;
    VECTOR(uint64_t) counts; /* by cause */
};

void cuts_add(struct cuts *cuts, struct walk_result result, uint32_t asked_size);
/* Puts the cure in the profile's metadata. */
void cuts_advise(const struct cuts *cuts, struct builder *builder);
void cuts_release(struct cuts *cuts);
