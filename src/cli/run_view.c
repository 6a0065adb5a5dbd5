#include "cli/inputs.h"

extern const struct subcommand subcommand_top;

static enum exit_status run_view(struct arguments *arguments, struct error *error) {
    return subcommand_top.run(arguments, error);
}

const struct subcommand subcommand_view = {
    .name = "view",
    .operands = "INPUT...",
    .summary = "Explore in the terminal, which is what happens without a command",
    .options = (const struct option[]){REPORT_OPTIONS, {0}},
    .run = run_view,
};
