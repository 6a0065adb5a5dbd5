/* The parts of the man page and the completions that come from the program's own tables. Each
 * prints what replaces one marker line of a template. */
#pragma once

#include <stdio.h>

void man_synopsis(FILE *out);
void man_subcommands(FILE *out);
void man_query_options(FILE *out);
void man_input_options(FILE *out);
void man_viewer_commands(FILE *out);
void man_formats(FILE *out);

void bash_tables(FILE *out);
void zsh_tables(FILE *out);
void fish_tables(FILE *out);
