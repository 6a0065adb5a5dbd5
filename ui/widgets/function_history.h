/* The function that a view is about, and those that the user walked through to reach it. They are
 * held by name, so they outlast the answer. A zeroed one has none. */
#pragma once

#include "ui/state/view.h"

struct function_history {
    string_vector names;
};

/* These serve a view's three steps. */
/* The name of the function, for the caller to free. On entering, that is the selected one; NULL if
 * none is. */
char *function_history_plan(struct function_history *history, const struct session *session,
                            bool is_entering);
/* Its row, or INTERN_NONE. For NULL, what answer_first_function gives. */
uint32_t function_history_find(const struct view_input *input, const char *name);
/* False if it was not found; the next plan then starts from the selection. */
bool function_history_show(struct function_history *history, const struct session *session,
                           uint32_t row);

void function_history_push(struct function_history *history, const struct session *session,
                           uint32_t row);
/* False at the start of the walk. */
bool function_history_pop(struct function_history *history);
