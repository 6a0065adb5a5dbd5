/* Runs the app on the terminal. */
#pragma once

#include "ui/app.h"

/* Until the user quits. False, with an error, if there never was anything to show, or reading
 * stopped short. */
bool viewer_run(const struct viewer_options *options, struct config *config,
                const struct workspace_request *request, const struct feed_options *feed_options,
                struct error *error);
