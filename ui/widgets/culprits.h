/* The lines that open a comparison: the verdict, and what changed most. */
#pragma once

#include "ui/state/view.h"

/* Each takes the rows that it needs off the top. */
void culprits_draw_verdict(struct session *session, struct area *area);
void culprits_draw_list(struct session *session, struct area *area);
/* Both. */
void culprits_draw(struct session *session, struct area *area);
