/* What surrounds every view: the header, tabs, filters, detail and hints. */
#pragma once

#include "ui/state/view.h"

/* `status` says how loading goes; may be empty. */
void frame_draw_header(struct session *session, const char *status, struct area row);
/* Takes the rows that it needs off the top. */
void frame_draw_concern(struct session *session, struct area *area);
/* Sets where each tab ends, for the mouse. */
void frame_draw_tabs(struct session *session, struct area row, int tab_ends[VIEW_COUNT]);
/* Takes the rows that it needs off the top. */
void frame_draw_question(struct session *session, struct area *area);

/* These take the rows that they need off the bottom. */
void frame_draw_detail(struct session *session, const struct detail *detail, struct area *area);
void frame_draw_message(struct session *session, struct area *area);
void frame_draw_hints(struct session *session, struct area row);
