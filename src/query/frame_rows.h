/* Gives each frame of a run its row. */
#pragma once

#include "query/filter/frame_match.h"
#include "query/rows.h"

/* The row of each frame, and after them one for each origin if only the user's code is shown. For
 * the caller to free. `origins` is by function. */
uint32_t *frame_rows_new(struct rows *rows, struct named_frames frames, const uint8_t *origins,
                         const struct query *query);
