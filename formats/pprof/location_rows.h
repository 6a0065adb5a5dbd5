/* A location stands for a row of frames, outermost first. The rows lie end to end, and a frame's
 * place among them is its slot. Slot 0 is for any location that is not in the file. */
#pragma once

#include "formats/pprof/id_index.h"
#include "model/preorder_tree.h"

struct location_rows {
    struct id_index index;
    VECTOR(struct frame_range) slots; /* by position; empty for a location that repeats an id */
    uint32_t slot_count, longest;
};

#define NO_LOCATION_ROWS                                                                           \
    ((struct location_rows){.index.entry_name = "location", .slot_count = 1, .longest = 1})

static inline struct frame_range location_row(const struct location_rows *rows, uint64_t id) {
    const uint32_t position = id_index_position(&rows->index, id);
    return position == INTERN_NONE ? (struct frame_range){0, 1} : rows->slots.items[position];
}
