#include "report/labels.h"
#include "cli/inputs.h"

static enum exit_status run_labels(struct arguments *arguments, struct error *error) {
    return inputs_print_report(arguments, 30, report_labels, error);
}

const struct subcommand subcommand_labels = {
    .name = "labels",
    .operands = "INPUT...",
    .summary = "List label keys and the cost of their values",
    .options = (const struct option[]){REPORT_OPTIONS, {0}},
    .unused_settings = (const char *const[]){"group-by", "granularity", "no-inlines",
                                             "fold-recursion", "own", "own-only", NULL},
    .run = run_labels,
};
