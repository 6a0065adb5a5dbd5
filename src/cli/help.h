#pragma once

#include "cli/command_line.h"

#include <stdio.h>

void help_print(const struct subcommand *subcommand, FILE *out);
