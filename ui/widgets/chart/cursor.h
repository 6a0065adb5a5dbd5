/* The selected call of a chart, and the moves from it. They follow what is drawn. */
#pragma once

#include "query/chart/columns.h"
#include "ui/state/session.h"

struct chart_cursor {
    uint32_t track;
    struct timed_call call;
};

/* The call at a time, or the next; of `row` if its stack has it, or else at about that depth. */
struct chart_cursor chart_cursor_near(const struct chart *chart, uint32_t track, int64_t time_ns,
                                      uint32_t row, uint32_t depth);
/* False if the action is no move. */
bool chart_cursor_move(struct chart_cursor *cursor, const struct chart *chart,
                       struct scale_of_time scale, enum action action);
