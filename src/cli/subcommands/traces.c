#include "report/traces.h"
#include "cli/inputs.h"

enum { STACKS_AS_TEXT = 10 };

static enum exit_status run_traces(struct arguments *arguments, struct error *error) {
    return inputs_print_report(arguments, STACKS_AS_TEXT, report_traces, error);
}

const struct subcommand subcommand_traces = {
    .name = "traces",
    .operands = "INPUT...",
    .summary = "List whole stacks, the costliest first, with their labels",
    .options = (const struct option[]){REPORT_OPTIONS, {0}},
    .unused_settings = (const char *const[]){"group-by", NULL},
    .yields_to_path = true,
    .basis = BASIS_STACKS,
    .run = run_traces,
};
