#include "cli/command_line.h"
#include "formats/registry.h"
#include "manual/sections.h"
#include "ui/config/config.h"

enum value_kind { VALUE_NONE, VALUE_TEXT, VALUE_FILE, VALUE_FOLDER, VALUE_CHOICE };

static void add_choice(struct buffer *choices, struct span word) {
    buffer_separate(choices, " ");
    buffer_add(choices, word);
}

static void list_choices(const struct option *option, struct buffer *choices) {
    struct span argument = span_of(option->argument);
    if (span_is(argument, "FORMAT"))
        for (const struct format *const *format = all_formats; *format; format++)
            add_choice(choices, span_of((*format)->name));
    else if (span_is(argument, "LEVEL"))
        for (const char *const *name = granularity_names; *name; name++)
            add_choice(choices, span_of(*name));
    else if (span_ends_with(span_of(option->name), "theme"))
        for (const struct embedded_file *file = embedded_files; file->name; file++) {
            if (span_ends_with(span_of(file->name), ".theme"))
                add_choice(choices, (struct span){file->name, strcspn(file->name, ".")});
        }
    else if (argument.data[0] >= 'a') /* a placeholder is in capitals */
        while (argument.length)
            add_choice(choices, span_take_until(&argument, '|'));
    for (const char *const *name = option->old_names; name && *name; name++)
        if (**name)
            add_choice(choices, span_of(*name));
}

/* `choices` gets words with spaces between. */
static enum value_kind classify(const struct option *option, struct buffer *choices) {
    if (!option->argument)
        return VALUE_NONE;
    list_choices(option, choices);
    return choices->length                         ? VALUE_CHOICE
           : strcmp(option->argument, "FILE") == 0 ? VALUE_FILE
           : strcmp(option->argument, "DIR") == 0  ? VALUE_FOLDER
                                                   : VALUE_TEXT;
}

/* For the inside of single quotes, with a backslash before each byte of `special`. */
static void print_quoted(FILE *out, const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void print_shared_options(FILE *out, option_printer *print) {
    options_visit_query(print, out);
    options_visit(common_options, print, out);
}

/* Prints the arms of a `case`, and the shared options after it, for bash and zsh alike. */
static void print_option_arrays(FILE *out, option_printer *print) {
    fputs("    case $1 in\n", out);
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++) {
        fprintf(out, "    %s) specs=(\n", (*subcommand)->name);
        options_visit((*subcommand)->options, print, out);
        fputs("    ) ;;\n", out);
    }
    fputs("    esac\n    specs+=(\n", out);
    print_shared_options(out, print);
    fputs("    )\n", out);
}

static void print_bash_option(FILE *out, const struct option *option) {
    static const char *const kinds[] = {"", " text", " file", " folder", " choice "};
    struct buffer choices = {0};
    const char *kind = kinds[classify(option, &choices)];
    fprintf(out, "        '--%s%s%s'\n", option->name, kind, buffer_text(&choices));
    if (option->letter)
        fprintf(out, "        '-%c%s%s'\n", option->letter, kind, buffer_text(&choices));
    buffer_release(&choices);
}

void bash_tables(FILE *out) {
    fputs("    subcommands=(", out);
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++)
        fprintf(out, " %s", (*subcommand)->name);
    fputs(" )\n", out);
    print_option_arrays(out, print_bash_option);
}

static void print_zsh_option(FILE *out, const struct option *option) {
    static const char *const actions[] = {"", " ", "_files", "_files -/", ""};
    struct buffer choices = {0};
    const enum value_kind kind = classify(option, &choices);
    if (option->letter)
        fprintf(out, "        '*'{-%c%s,--%s%s}'[", option->letter, kind ? "+" : "", option->name,
                kind ? "=" : "");
    else
        fprintf(out, "        '*--%s%s[", option->name, kind ? "=" : "");
    print_quoted(out, option->help, "[]\\");
    fputc(']', out);
    if (kind) {
        fputc(':', out);
        print_quoted(out, option->argument, ":\\");
        fprintf(out, kind == VALUE_CHOICE ? ":(%s)" : ":%s",
                kind == VALUE_CHOICE ? buffer_text(&choices) : actions[kind]);
    }
    fputs("'\n", out);
    buffer_release(&choices);
}

void zsh_tables(FILE *out) {
    fputs("    subcommands=(\n", out);
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++) {
        fprintf(out, "        '%s:", (*subcommand)->name);
        print_quoted(out, (*subcommand)->summary, "");
        fputs("'\n", out);
    }
    fputs("    )\n", out);
    print_option_arrays(out, print_zsh_option);
}

static void print_fish_description(FILE *out, const char *text) {
    fputs(" -d '", out);
    print_quoted(out, text, "\\");
    fputs("'\n", out);
}

static void print_fish_option(FILE *out, const struct option *option) {
    static const char *const values[] = {"", " -x", " -r -F",
                                         " -x -a '(__fish_complete_directories)'", " -x -a"};
    struct buffer choices = {0};
    fprintf(out, "complete -c profview $when -l %s", option->name);
    if (option->letter)
        fprintf(out, " -s %c", option->letter);
    fputs(values[classify(option, &choices)], out);
    if (choices.length)
        fprintf(out, " '%s'", buffer_text(&choices));
    print_fish_description(out, option->help);
    buffer_release(&choices);
}

void fish_tables(FILE *out) {
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++) {
        const char *name = (*subcommand)->name;
        fprintf(out, "set -a __profview_subcommands %s\n", name);
        fprintf(out, "complete -c profview -n 'not __profview_named' -a %s", name);
        print_fish_description(out, (*subcommand)->summary);
        fprintf(out, "set when -n '__profview_runs %s'\n", name);
        options_visit((*subcommand)->options, print_fish_option, out);
    }
    fputs("set when\n", out);
    print_shared_options(out, print_fish_option);
}
