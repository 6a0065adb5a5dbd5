/* From arguments to a loaded analysis, for the subcommands. */
#pragma once

#include "cli/command_line.h"
#include "cli/shared_options.h"
#include "report/report.h"
#include "workspace/workspace.h"

/* Completes `arguments->request`. The inputs are the operands from `first_operand` on, or piped
 * standard input. */
bool inputs_request(struct arguments *arguments, size_t first_operand, struct error *error);

/* Fills `arguments->loaded` from its request, once, with progress on a terminal. */
bool inputs_load(struct arguments *arguments, struct error *error);

/* Loads the inputs, applies the query, and prints the warnings.
 * NULL on failure. */
const struct analysis *inputs_analyse(struct arguments *arguments, size_t first_operand,
                                      bool needs_comparison, struct error *error);

/* By REPORT_OPTIONS. What a person reads has `text_limit` rows unless told otherwise; data has all.
 */
struct report inputs_report(const struct arguments *arguments, size_t text_limit);

/* Prints "profview: TEXT" to standard error, safely. */
void print_diagnostic(const char *text);

/* The whole of a subcommand that has no options of its own and cannot fail once loaded. */
enum exit_status inputs_print_report(struct arguments *arguments, size_t text_limit,
                                     void (*print)(const struct report *report),
                                     struct error *error);
