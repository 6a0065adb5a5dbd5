#include "cli/inputs.h"
#include "cli/viewing.h"
#include "ui/viewer.h"

#include <unistd.h>

extern const struct subcommand subcommand_top, subcommand_diff;

static enum exit_status print_theme(const char *name, struct error *error) {
    struct buffer text = {0};
    const bool ok = config_read_theme(name, &text, error);
    fputs(buffer_text(&text), stdout);
    buffer_release(&text);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

static bool asks_for_comparison(const struct arguments *arguments) {
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct span name = span_of(arguments->options.items[i].name);
        if (span_starts_with(name, "base") || span_starts_with(name, "new"))
            return true;
    }
    return arguments->operands.count == 2 && !arguments_has(arguments, "merge") &&
           !arguments_has(arguments, "series");
}

static enum exit_status print_report(struct arguments *arguments, struct error *error) {
    static const char *const need_terminal[] = {"follow", "every", "expect"};
    for (size_t i = 0; i < COUNT_OF(need_terminal); i++)
        if (arguments_has(arguments, need_terminal[i])) {
            error_format(error, "--%s is for the viewer, and standard output is not a terminal",
                         need_terminal[i]);
            return EXIT_BAD_INPUT;
        }
    return (asks_for_comparison(arguments) ? &subcommand_diff : &subcommand_top)
        ->run(arguments, error);
}

/* A plain word that is no file, with more after it, was probably meant as a command. */
static bool starts_with_unknown_command(const struct arguments *arguments) {
    const char *word = arguments->operands.count > 1 ? arguments->operands.items[0] : "";
    return *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyz")] && access(word, F_OK) != 0;
}

static enum exit_status run_view(struct arguments *arguments, struct error *error) {
    if (arguments_has(arguments, "print-theme"))
        return print_theme(arguments_value(arguments, "print-theme"), error);
    if (starts_with_unknown_command(arguments)) {
        error_format(error, "%s: no such command or file; `profview help` lists the commands",
                     arguments->operands.items[0]);
        return EXIT_BAD_INPUT;
    }
    if (!isatty(STDOUT_FILENO) || arguments_has(arguments, "format"))
        return print_report(arguments, error);
    struct viewing viewing;
    const bool ok =
        viewing_prepare(&viewing, arguments, error) &&
        viewer_run(&viewing.options, &viewing.config, &viewing.request, &viewing.feed, error);
    viewing_release(&viewing);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct subcommand subcommand_view = {
    .name = "view",
    .operands = "INPUT...",
    .summary = "Explore in the terminal, which is what happens without a command",
    .options =
        (const struct option[]){
            {"view", 0, "flame|top|tree|callers|labels|timeline|source|info|checks",
             "Open on this view"},
            {"search", 0, "REGEX", "Mark matching frames"},
            {"select", 0, "NAME", "Select this function, or a call given by its path"},
            {"sort", 0, "flat|cum|name|flat-ratio|cum-ratio",
             "Order Top by this; ratios are for comparisons"},
            {"zoom", 0, "PATH", "Zoom into this call, given as 'main;work'"},
            {"invert", 0, NULL, "Start from the leaves and go to their callers"},
            {"upward", 0, NULL, "Draw the flame graph with the root at the bottom"},
            {"full-names", 0, NULL, "Do not shorten names"},
            {"theme", 0, "NAME", "Use default, dark, light, colour-blind, monochrome or a file"},
            {"print-theme", 0, "NAME", "Print a theme, to start your own from"},
            {"source", 0, "DIR", "Look here for source files"},
            {"expect", 0, "FILE", "List the assertions of an expected_profile.json"},
            {"follow", 0, NULL, "Keep reading a file that grows, or a folder that gains files"},
            {"every", 0, "DURATION", "Fetch the URL again this often, into the timeline"},
            {"history", 0, "N", "Keep this many fetches; 120 by default"},
            COMPARISON_OPTIONS,
            {"scale", 0, "absolute|rate|share",
             "Compare values as they are, per second or as shares"},
            {"swap", 0, NULL, "Swap the sides of a comparison"},
            {"overlay", 0, NULL, "Draw both sides in one flame graph"},
            REPORT_OPTIONS,
            {0},
        },
    .run = run_view,
};
