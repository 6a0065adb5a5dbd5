/* The lines that open a comparison: what changed most, and what the colours mean. */
#pragma once

#include "ui/state/view.h"

/* Takes the rows that it needs off the top. */
void culprits_draw(struct session *session, struct area *area);
void culprits_draw_legend(struct session *session, struct area row);
