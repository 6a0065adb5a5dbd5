/* The pane of hot spots, which in a comparison starts with the culprits. Its cursor is the
 * selection. */
#pragma once

#include "ui/widgets/panes/pane.h"

/* Start zeroed. */
struct hot_list {
    size_t top;
    struct area shown; /* where its lines were last drawn */
};

void hot_list_draw(struct hot_list *list, struct session *session, struct area area,
                   bool has_focus);
/* False if the action is no move. */
bool hot_list_move(const struct hot_list *list, struct session *session, enum action action);
/* Selects the line at a row of the canvas. True if it was selected already. */
bool hot_list_click(const struct hot_list *list, struct session *session, int y);
/* Appends what a hot spot causes in code of each other origin; nothing for another row. */
void hot_list_describe(const struct session *session, uint32_t row, struct buffer *out);
