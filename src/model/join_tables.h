/* What earlier joins have added to a builder. Interning finds the same, but one cache miss after
 * another; these are asked about a whole profile at once. A zeroed one is empty. */
#pragma once

#include "base/key_table.h"

struct join_tables {
    struct key_table strings, frames; /* by their bytes */
    struct key_table nodes;           /* by the frames of their stacks */
    uint32_t frames_filed;            /* so many of the builder's first frames are in `frames` */
};

static inline void join_tables_release(struct join_tables *tables) {
    key_table_release(&tables->strings);
    key_table_release(&tables->frames);
    key_table_release(&tables->nodes);
    tables->frames_filed = 0;
}
