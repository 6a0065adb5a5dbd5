/* Refuses options that could not take effect, which would otherwise be ignored without a word. */
#pragma once

#include "cli/command_line.h"

/* What the command line shows by itself, once its request is complete. */
bool usage_check(const struct arguments *arguments, struct error *error);
/* What shows only once it is known whether the inputs make a comparison. */
bool usage_check_loaded(const struct arguments *arguments, const struct analysis *analysis,
                        struct error *error);

/* The name of the option that chose the scale; NULL if none did. */
const char *usage_scaling_option(const struct arguments *arguments);

/* Refuses to replace a file unless told to. */
bool usage_check_output(const char *path, bool overwrite, struct error *error);
