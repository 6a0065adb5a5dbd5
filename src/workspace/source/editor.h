/* The command that opens a file at a line in the user's editor. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

/* Fills an empty vector from $VISUAL, else $EDITOR, else vi. It ends with a NULL, so `items` suits
 * execvp; no shell is needed. The path is one word, which no editor can take for an option. */
bool editor_command(const char *path, int32_t line, string_vector *words, struct error *error);
