/* What the panes below a graph share. */
#pragma once

#include "ui/state/view.h"

/* The least that is worth drawing, with its title. */
enum { LEAST_PANE_ROWS = 6 };

/* A rule with a title and a remark in it. */
void pane_draw_title(const struct session *session, struct area row, bool has_focus,
                     const char *title, const char *remark);

/* Takes the panes' rows off the bottom: those that a graph of `wanted` rows leaves free, and at
 * least a fair part. None if they are hidden, or the area is too small. */
struct area pane_take_rows(const struct session *session, struct area *area, int wanted);
struct area pane_take_rows_at_least(const struct session *session, struct area *area, int wanted,
                                    int claimed);

/* The line that a move leads to among `count`, of which `shown` fit. False if it is no move. */
bool pane_step(enum action action, size_t count, int shown, size_t *line);
