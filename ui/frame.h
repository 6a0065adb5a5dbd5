/* What surrounds every view: warnings, filters, detail and hints. */
#pragma once

#include "ui/state/view.h"

/* These take the rows that they need off the top. */
void frame_draw_concern(struct session *session, struct area *area);
void frame_draw_question(struct session *session, struct area *area);

/* These take the rows that they need off the bottom. */
void frame_draw_detail(struct session *session, const struct detail *detail, struct area *area);
void frame_draw_message(struct session *session, struct area *area);
void frame_draw_hints(struct session *session, struct area row);
