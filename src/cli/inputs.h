/* From arguments to a loaded analysis, for the subcommands. */
#pragma once

#include "cli/options.h"
#include "report/report.h"
#include "workspace/workspace.h"

/* Rows for the option tables of reports, and of what can compare. */
#define REPORT_OPTIONS                                                                             \
    {"format", 0, "text|tsv|json", "Print in this form"},                                          \
        {"rows", 'n', "N", "Print at most N rows; 0 for all"}, {                                   \
        "relative", 0, NULL, "Give percentages of what the filters keep"                           \
    }
#define COMPARISON_OPTIONS                                                                         \
    {"base", 0, "FILE", "Add a run to the base side"},                                             \
        {"new", 0, "FILE", "Add a run to the new side"},                                           \
        {"base-where", 0, "KEY=REGEX", "Take the samples with this label as the base side"},       \
        {"new-where", 0, "KEY=REGEX", "Take the samples with this label as the new side"},         \
        {"base-where-not", 0, "KEY=REGEX", "Take the samples without it as the base side"},        \
        {"new-where-not", 0, "KEY=REGEX", "Take the samples without it as the new side"},          \
        {"base-time", 0, "FROM..TO", "Take this range of time as the base side"},                  \
        {"new-time", 0, "FROM..TO", "Take this range of time as the new side"},                    \
        {"base-type", 0, "NAME", "Read this sample type on the base side"}, {                      \
        "new-type", 0, "NAME", "Read this sample type on the new side"                             \
    }

/* The inputs are the operands from `first_operand` on, or piped standard input. Release the
 * request after a failure too. */
bool inputs_request(struct arguments *arguments, size_t first_operand,
                    struct workspace_request *request, struct error *error);

/* Loads the inputs, with progress on a terminal, applies the query, and prints the warnings.
 * NULL on failure. */
struct analysis *inputs_analyse(struct arguments *arguments, size_t first_operand,
                                bool needs_comparison, struct error *error);

/* Reads REPORT_OPTIONS. Text has `text_limit` rows unless told otherwise; other forms have all. */
bool inputs_report(const struct arguments *arguments, size_t text_limit, struct report *report,
                   struct error *error);

/* Prints "profview: TEXT" to standard error, safely. */
void print_diagnostic(const char *text);

/* The whole of a subcommand that has no options of its own and cannot fail once loaded. */
enum exit_status inputs_print_report(struct arguments *arguments, size_t text_limit,
                                     void (*print)(const struct report *report),
                                     struct error *error);
