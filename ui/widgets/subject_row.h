/* The function that a view is about, and those that the user walked through to reach it. They are
 * held by name, so they outlast the scene. A zeroed one has none. */
#pragma once

#include "ui/state/session.h"

struct subject_row {
    string_vector names;
};

/* On entering a view, starts from the selection. Returns the row in the current scene: the one with
 * the most self cost if there is no other, and ROW_ALL if there is none at all. */
uint32_t subject_row_resolve(struct subject_row *subject, struct session *session,
                             bool is_entering);
void subject_row_push(struct subject_row *subject, const struct session *session, uint32_t row);
/* False at the start of the walk. */
bool subject_row_pop(struct subject_row *subject);
