/* Every action is a named command. Keys, the prompt, completion, help and tests all go through
 * this table; the query's settings are commands too. */
#pragma once

#include "ui/state/view.h"

struct command {
    const char *name;
    const char *argument; /* as help shows it; NULL for none */
    const char *help;
    const char *section; /* starts a section of the help */
    bool (*run)(struct session *session, const char *argument, struct error *error);
    enum action action; /* for the view, if there is nothing to run */
    bool needs_no_profile;
    bool needs_no_view; /* it does not read the selection, so need not wait for a view */
    bool suits_loading; /* it leaves alone the input that is hidden while another loads */
};

/* Ends with a NULL name. A row with neither action nor function stands for the query's settings. */
extern const struct command commands[];

/* Visits each command, settings included, in the order of the help. */
void commands_visit(void (*visit)(void *context, const struct command *command), void *context);
/* Sets up a zeroed config with the built-in theme and keys, and each view's own key. */
void commands_configure(struct config *config);

/* Whether a line must wait for the view to be ready. */
bool commands_need_view(const char *line);

/* Runs a line such as "focus json". Failures become the session's message. Returns what is left
 * for the view to do. */
enum action commands_run(struct session *session, const char *line);
/* Shows what a line would do, if it is of a kind that can be taken back. */
void commands_preview(struct session *session, const char *line);
