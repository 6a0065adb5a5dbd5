/* From the rows of a stack table to nodes. Only the rows that are asked for are resolved, as many
 * belong to markers. */
#pragma once

#include "formats/firefox/frames.h"
#include "formats/reader.h"

struct stack {
    uint32_t node;
    uint32_t category; /* the profile's string: that of the innermost frame that has one */
};

struct stacks;

/* Takes the columns of `code`. `source` has the fields set that frame_source_open needs. */
struct stacks *stacks_new(struct reader *reader, const struct frame_source *source,
                          const struct code_tables *code);
void stacks_free(struct stacks *stacks);

/* For the cell in `row` of the column `from`. A null one is the root. */
bool stacks_find(struct stacks *stacks, struct cell cell, const char *from, size_t row,
                 struct stack *stack);
