/* The curses back end. There is one terminal, and it is restored however the program ends. */
#pragma once

#include "base/error.h"
#include "ui/screen/canvas.h"
#include "ui/screen/event.h"

/* Draws on standard output; keys come from /dev/tty if standard input is not a terminal. */
bool terminal_open(struct error *error);
void terminal_close(void);

void terminal_size(int *width, int *height);
bool terminal_has_colour(void);
bool terminal_is_utf8(void);

/* Sleeps until there is input, a signal, something to read on `fd`, or the time is up (-1 for
 * never). False once the terminal is lost. */
bool terminal_wait(int fd, int timeout_ms);
/* False when there is no more input for now. */
bool terminal_read(struct event *event);

void terminal_show(const struct canvas *canvas);
void terminal_repaint(void);
/* Offers text to the clipboard with OSC 52. */
void terminal_copy(struct span text);

/* Stops the job, as Ctrl-Z does in the shell. */
void terminal_suspend(void);
/* Lends the terminal to a program, and waits for it. */
bool terminal_run(char *const *argv, struct error *error);
