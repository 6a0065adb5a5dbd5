/* Keeps the current view, and the search, up to date without the key thread doing the work.
 *
 * A new answer is shown together with what was prepared from it, so the screen changes once. */
#pragma once

#include "ui/state/view.h"

/* Borrows the session. Writes to `wake_fd`, an eventfd, when there is something to take in. */
struct preparer *preparer_new(struct session *session, int wake_fd);
void preparer_free(struct preparer *preparer);

/* Takes in what has been finished, and starts what is now needed. False, with an error, if the
 * first answer failed and no more data will come. */
bool preparer_update(struct preparer *preparer, struct error *error);
void preparer_resize(struct preparer *preparer, int width, int height);

/* Of the current view. */
void *preparer_view_state(const struct preparer *preparer);
/* Whether the view has something of the session's answer to draw, if not the latest. */
bool preparer_can_draw(const struct preparer *preparer);
/* Whether the view's aside is being prepared. */
bool preparer_has_aside(const struct preparer *preparer);
/* Whether the view and the search have caught up with the keys so far. */
bool preparer_is_ready(const struct preparer *preparer);
