/* The whole viewer but for the terminal: events go in, and a canvas comes out. */
#pragma once

#include "ui/commands/prompt.h"
#include "ui/header.h"
#include "ui/preparer.h"
#include "ui/screen/event.h"
#include "workspace/live/feed.h"

struct app {
    struct session session;
    struct prompt prompt;
    char *search_before_prompt;
    struct preparer *preparer;
    /* These came before the view was ready for them; the action is first. */
    enum action waiting_action;
    VECTOR(struct event) waiting_events;
    button_vector buttons; /* as last drawn */

    int wake_fd;     /* readable when app_update has something to do */
    bool has_failed; /* there never was anything to show */
    struct error failure;
};

/* Starts loading. Borrows everything. */
struct app *app_new(const struct viewer_options *options, struct config *config,
                    const struct workspace_request *request,
                    const struct feed_options *feed_options);
void app_free(struct app *app);

/* Takes in what the other threads have finished. */
void app_update(struct app *app);
/* Whether the screen is behind: nothing is loaded yet, or a question or a view is being worked on.
 */
bool app_is_busy(const struct app *app);
/* Whether nothing at all is left to do, not even what no key waits for. */
bool app_is_settled(const struct app *app);
/* Whether the screen shows progress, and so must be drawn from time to time. */
bool app_shows_progress(const struct app *app);

/* Whether the view would be drawn empty, as it is still being prepared. */
bool app_is_blank(const struct app *app);
void app_resize(struct app *app, int width, int height);
/* An event for a view that is not ready waits for it, with all that follow. */
void app_handle(struct app *app, const struct event *event);
/* Resizes the app, and resets the canvas, to this size first. */
void app_draw(struct app *app, struct canvas *canvas, int width, int height);
