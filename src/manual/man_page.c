#include "cli/command_line.h"
#include "formats/registry.h"
#include "manual/sections.h"
#include "ui/commands/commands.h"
#include "ui/config/config.h"
#include "ui/screen/event.h"

/* Keeps roff from reading a request, or setting a hyphen or quote that a shell would not take. */
static void print_text(FILE *out, const char *font, const char *text) {
    fprintf(out, "\\f%s", font);
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '|'  ? "|\\:"
                                             : NULL;
        if (escape)
            fputs(escape, out);
        else
            fputc(*text, out);
    }
    fputs("\\fR", out);
}

static void print_sentence(FILE *out, const char *text) {
    fputc('\n', out);
    print_text(out, "R", text);
    fputs(span_ends_with(span_of(text), ".") ? "\n" : ".\n", out);
}

static void print_name(FILE *out, const char *name, const char *argument) {
    print_text(out, "B", name);
    if (argument) {
        fputc(' ', out);
        print_text(out, "I", argument);
    }
}

static void print_option(FILE *out, const struct option *option) {
    fputs(".TP\n", out);
    if (option->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-\\fR", out);
    print_name(out, option->name, option->argument);
    print_sentence(out, option->help);
}

void man_synopsis(FILE *out) {
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++) {
        fprintf(out, ".br\n\\fBprofview %s\\fR [\\fIOPTION\\fR]... ", (*subcommand)->name);
        print_text(out, "I", (*subcommand)->operands);
        fputc('\n', out);
    }
}

void man_subcommands(FILE *out) {
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++) {
        fputs(".SS ", out);
        print_name(out, (*subcommand)->name, (*subcommand)->operands);
        print_sentence(out, (*subcommand)->summary);
        options_visit((*subcommand)->options, print_option, out);
    }
}

void man_query_options(FILE *out) {
    options_visit_query(print_option, out);
}

void man_input_options(FILE *out) {
    options_visit(common_options, print_option, out);
}

struct command_list {
    FILE *out;
    struct config config;
};

/* As in "k, Up", or "1 flame, 2 top" where the keys give arguments. */
static void list_keys(const struct config *config, const char *command, struct buffer *keys) {
    for (size_t i = 0; i < config->bindings.count; i++) {
        const struct binding *binding = &config->bindings.items[i];
        struct span rest = span_of(binding->command);
        if (!span_take_prefix(&rest, command) || (rest.length && rest.data[0] != ' '))
            continue;
        buffer_separate(keys, ", ");
        buffer_add_text(keys, key_label(binding->key).text);
        buffer_add(keys, rest);
    }
}

static void print_command(void *context, const struct command *command) {
    struct command_list *list = context;
    if (command->section)
        fprintf(list->out, ".SS \"%s\"\n", command->section);
    fputs(".TP\n", list->out);
    print_name(list->out, command->name, command->argument);
    struct buffer keys = {0};
    list_keys(&list->config, command->name, &keys);
    if (keys.length) {
        fputs("  [", list->out);
        print_text(list->out, "R", buffer_text(&keys));
        fputc(']', list->out);
    }
    buffer_release(&keys);
    print_sentence(list->out, command->help);
}

void man_viewer_commands(FILE *out) {
    struct command_list list = {.out = out};
    commands_configure(&list.config);
    commands_visit(print_command, &list);
    config_release(&list.config);
}

void man_formats(FILE *out) {
    for (const struct format *const *format = all_formats; *format; format++) {
        fputs(".TP 17\n", out);
        print_name(out, (*format)->name, NULL);
        print_sentence(out, (*format)->summary);
    }
}
