/* Turns the cells of profile_location_str into nodes, decoding each distinct cell once. */
#pragma once

#include "formats/deepflow/cell.h"
#include "formats/folded/text_stacks.h"

enum stack_status {
    STACK_READ,
    STACK_DAMAGED,   /* this cell is */
    STACK_DESTROYED, /* as every compressed cell of the export must be */
};

struct stack_cells;

struct stack_cells *stack_cells_new(struct profile *profile);
void stack_cells_free(struct stack_cells *stacks);

/* The cell holds text or zstd, either as it is or in hex. Sets `error` unless it was read. */
enum stack_status stack_cells_resolve(struct stack_cells *stacks, struct cell cell, uint32_t *node,
                                      struct error *error);

/* What a prefix such as "[k] " says about a frame. */
enum frame_kind deepflow_frame_kind(struct span name);
