/* Fetches files by build id from the servers in DEBUGINFOD_URLS, and from nowhere else. */
#pragma once

#include "base/error.h"

enum debuginfod_kind { DEBUGINFOD_BINARY, DEBUGINFOD_DEBUG_FILE };

/* The path of the file in libdebuginfod's cache, which the caller frees. NULL with an empty error
 * if the variable is not set or no server has the file. Cancelling the task ends the wait. */
char *debuginfod_fetch(const char *build_id, enum debuginfod_kind kind, struct error *error);
