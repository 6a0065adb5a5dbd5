#include "cli/help.h"

#include "formats/registry.h"

enum { HELP_COLUMN = 28 };

static void print_option(FILE *out, const struct option *option) {
    int width = option->letter ? fprintf(out, "  -%c, --%s", option->letter, option->name)
                               : fprintf(out, "  --%s", option->name);
    if (option->argument)
        width += fprintf(out, " %s", option->argument);
    if (width >= HELP_COLUMN - 1)
        fprintf(out, "\n%*s%s\n", HELP_COLUMN, "", option->help);
    else
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static void print_options(FILE *out, const char *title, const struct option *options) {
    if (options->name)
        fprintf(out, "\n%s:\n", title);
    options_visit(options, print_option, out);
}

static void print_overview(FILE *out) {
    fputs("Usage: profview [OPTION]... FILE|FOLDER|URL|-   explore a profile\n"
          "       profview [OPTION]... BEFORE AFTER        compare two\n"
          "       profview COMMAND [OPTION]... INPUT...    print a report\n"
          "       profview [OPTION]... HOST:PORT           explore a running Go service\n"
          "       profview -top -cum... [BINARY] PROFILE   as go tool pprof, with its flags\n"
          "\nCommands (each has its own --help):\n",
          out);
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++)
        fprintf(out, "  %-10s%s\n", (*subcommand)->name, (*subcommand)->summary);
}

void help_print(const struct subcommand *subcommand, FILE *out) {
    if (subcommand == &subcommand_view)
        print_overview(out);
    else
        fprintf(out, "Usage: profview %s [OPTION]... %s\n%s.\n", subcommand->name,
                subcommand->operands, subcommand->summary);
    print_options(out, subcommand == &subcommand_view ? "Viewer options" : "Options",
                  subcommand->options);
    fputs("\nQuery options:\n", out);
    options_visit_query(print_option, out);
    print_options(out, "Input options", common_options);
    fputs("\nFormats, recognised by content, also inside gzip, zstd and lz4:\n", out);
    for (const struct format *const *format = all_formats; *format; format++)
        fprintf(out, "  %-*s%s\n", HELP_COLUMN - 2, (*format)->name, (*format)->summary);
    fputs("\nExit status: 0 done, 1 a check or gate failed, 2 bad usage or unreadable input.\n",
          out);
}
