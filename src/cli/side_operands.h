/* A shell expands `--base old*.pprof` to one value and some operands. This gives those to the side
 * that they were meant for. */
#pragma once

#include "cli/arguments.h"

/* Whether it is --base or --new. */
bool option_names_run(const struct option *option);

/* `leaders` has, for each operand, the place in `given`, plus one, of the --base or --new that it
 * follows with only operands between; else 0. Leaves a subcommand's REGEX as the first operand. */
void side_operands_assign(struct arguments *arguments, uint32_t *leaders, bool has_pattern);
