/* The function that a view is about, and those that the user walked through to reach it. They are
 * held by name, so they outlast the answer. A zeroed one has none. */
#pragma once

#include "ui/state/session.h"

struct function_history {
    string_vector names;
};

/* On entering a view, starts from the selection. Returns the row in the current answer: the one
 * with the most self cost if there is no other, and ROW_ALL if there is none at all. */
uint32_t function_history_resolve(struct function_history *history, struct session *session,
                                  bool is_entering);
void function_history_push(struct function_history *history, const struct session *session,
                           uint32_t row);
/* False at the start of the walk. */
bool function_history_pop(struct function_history *history);
