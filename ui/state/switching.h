/* Which of the shelf's inputs is on screen. Each keeps its own questions. */
#pragma once

#include "ui/state/session.h"

/* Shows it once it has loaded. With `keeps_question`, a first visit asks what is being asked now.
 */
void switching_want(struct session *session, struct shelf_item *item, bool keeps_question);
/* Whether the screen waits for an input to load. */
bool switching_is_waiting(const struct session *session);

/* Takes in what has loaded; call it while no answer is awaited. False, with an error, if there will
 * never be anything to show. */
bool switching_update(struct session *session, struct error *error);
