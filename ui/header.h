/* The top of the screen: the profile, its sample types, the tabs; and the lists that keys step
 * through. Their parts can be clicked. */
#pragma once

#include "ui/state/view.h"

struct button {
    struct area area;
    char *command;
};
typedef VECTOR(struct button) button_vector;

/* Over what was written between the two states of a row. */
void buttons_add(button_vector *buttons, struct area before, struct area after, const char *command,
                 const char *argument);
void buttons_clear(button_vector *buttons);
/* The command at a cell of the canvas, or NULL. */
const char *buttons_find(const button_vector *buttons, int x, int y);

/* `status` says how loading goes; may be empty. */
void header_draw(struct session *session, const char *status, struct area row,
                 button_vector *buttons);
void header_draw_tabs(struct session *session, struct area row, button_vector *buttons);
/* The session's choices. Takes the rows that it needs off the bottom. */
void header_draw_choices(struct session *session, struct area *area, button_vector *buttons);
