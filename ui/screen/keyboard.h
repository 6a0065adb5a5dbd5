/* Keys and the mouse, from curses. */
#pragma once

#include "ui/screen/event.h"

/* Once curses has started. True if the terminal reports the mouse. */
bool keyboard_start(void);
/* False when there is no more input for now. `fd` is the one that curses reads. */
bool keyboard_read(int fd, struct event *event);
