/* What the views of the call tree share. */
#pragma once

#include "ui/state/view.h"

/* Their steps open the calls that a first screen needs, and find one for a selected function. */
struct prepared_calls {
    char *selected_name; /* NULL if no call is wanted */
    enum row_role selected_role;
    uint32_t row, call;
};
void calls_plan(struct session *session, void *state, void *prepared, bool is_entering);
void calls_prepare(const struct view_input *input, void *prepared);
/* The second half of calls_prepare, for a view that opens its own calls. */
void calls_find_selected(const struct view_input *input, struct prepared_calls *calls);
bool calls_show(struct session *session, void *state, void *prepared, bool is_entering);
void calls_release_prepared(void *prepared);

/* Selects the call that the action leads to from the selected one. False for other actions. */
bool calls_act(struct session *session, enum action action);
