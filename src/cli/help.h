#pragma once

#include "cli/options.h"

#include <stdio.h>

void help_print(const struct subcommand *subcommand, FILE *out);
