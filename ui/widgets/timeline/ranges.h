/* What the timeline's chosen range is used for. Each ends the marking. */
#pragma once

#include "ui/widgets/timeline/window.h"

/* Filters every view by it. */
void range_keep(struct session *session, struct window *window);
/* Takes it as one side of a comparison. */
void range_mark(struct session *session, struct window *window);
void range_compare_with_rest(struct session *session, struct window *window);

/* Marks the most unusual stretch on show; or, if one of them is marked, the next. False if there is
 * none. */
bool range_mark_unusual(struct session *session, struct window *window);
