/* The viewer without a terminal. One is open at a time: opening another closes it. */
#pragma once

#include "tests/support/harness.h"
#include "ui/app.h"

/* Takes a command line as bash reads it, without the program's name, and returns once something is
 * shown. The user's configuration is in $SCRATCH/profview. */
__attribute__((format(printf, 3, 4))) void screen_open(int width, int height, const char *format,
                                                       ...);
/* The same at 80x24 without waiting, for an input that has sent nothing yet. */
__attribute__((format(printf, 1, 2))) void screen_start(const char *format, ...);
/* Why the viewer does not open. */
__attribute__((format(printf, 1, 2))) const char *screen_refusal(const char *format, ...);
void screen_close(void);

struct app *screen_app(void);
void screen_resize(int width, int height);
void screen_use_ascii(void);

/* Each waits for the answer, and returns the screen's text. Keys are written "/parse<Enter>f". */
const char *screen_keys(const char *keys);
const char *screen_event(struct event event);
/* A mouse event on the first place where `text` is shown. */
const char *screen_point(enum event_kind kind, const char *text);
const char *screen_text(void);
/* Lets data arrive until `text` is shown. The screen is drawn only when the real one would be. */
const char *screen_wait_for(const char *text);
const char *screen_wait_for_no(const char *text);
/* Lets data arrive until the viewer has no timer running, and so sleeps. */
void screen_wait_until_idle(void);

/* Draws after an event without waiting for any answer, as for a fast typist. */
void screen_rush(struct event event);
const char *screen_rush_keys(const char *keys);

/* The first row that shows `text`, with single spaces between its words. */
const char *screen_row(const char *text);
struct style screen_style(const char *text);
/* The name of the selected function. */
const char *screen_selected(void);

/* Compares with tests/screens/NAME.screen, or writes that if PROFVIEW_ACCEPT_SCREENS is set. */
#define assert_screen(name) check_screen(name, __FILE__, __LINE__)
void check_screen(const char *name, const char *file, int line);
