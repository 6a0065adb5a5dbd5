#include "report/info.h"
#include "cli/inputs.h"

static enum exit_status run_info(struct arguments *arguments, struct error *error) {
    return inputs_print_report(arguments, 0, report_info, error);
}

const struct subcommand subcommand_info = {
    .name = "info",
    .operands = "INPUT...",
    .summary = "Describe a profile and its health",
    .options = (const struct option[]){FORMAT_OPTION(table_format_names), OUTPUT_OPTIONS, {0}},
    .unused_settings = (const char *const[]){"group-by", "granularity", "no-inlines",
                                             "fold-recursion", "own", "own-only", NULL},
    .run = run_info,
};
