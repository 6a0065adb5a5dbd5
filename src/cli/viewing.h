/* From arguments to all that the viewer needs. */
#pragma once

#include "check/expectations.h"
#include "cli/command_line.h"
#include "ui/app.h"

struct viewing {
    struct viewer_options options;
    struct config config;
    struct workspace_request *request; /* the arguments' */
    struct feed_options feed;
    struct expectations expectations;
    char *title, *command_line;
};

/* Borrows the arguments. Release after a failure too. */
bool viewing_prepare(struct viewing *viewing, struct arguments *arguments, struct error *error);
void viewing_release(struct viewing *viewing);
