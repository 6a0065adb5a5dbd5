/* How one bar of a flame graph looks. */
#pragma once

#include "ui/state/view.h"
#include "ui/widgets/flame_layout.h"

/* Both sides at once. */
#define SIDE_BOTH SIDE_COUNT

/* `side` is whose value the bar is to show. */
void flame_bar_draw(struct session *session, const struct bar *bar, enum side side,
                    bool is_selected, struct area area);
