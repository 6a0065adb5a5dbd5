/* The row that lists the inputs at hand, once there are several. */
#pragma once

#include "ui/header.h"

/* Takes a row off the top of the area, if it needs one. */
void input_bar_draw(struct session *session, struct area *area, button_vector *buttons);
