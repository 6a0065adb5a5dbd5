#include "cli/help.h"

static enum exit_status run_help(struct arguments *arguments, struct error *error) {
    const char *name = arguments->operands.count ? arguments->operands.items[0] : "view";
    const struct subcommand *subcommand = subcommand_find(name);
    if (!subcommand) {
        error_format(error, "no command \"%s\"; `profview help` lists them", name);
        return EXIT_BAD_INPUT;
    }
    help_print(subcommand, stdout);
    return EXIT_DONE;
}

const struct subcommand subcommand_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "Print the options of a command",
    .options = (const struct option[]){{0}},
    .run = run_help,
};
