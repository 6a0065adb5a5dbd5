#include "cli/inputs.h"
#include "cli/viewing.h"
#include "ui/viewer.h"

#include <unistd.h>

extern const struct subcommand subcommand_top, subcommand_diff;

static const char *const old_order_names[] = {[TABLE_BY_SELF] = "flat",
                                              [TABLE_BY_TOTAL] = "cum",
                                              [TABLE_BY_NAME] = "",
                                              [TABLE_BY_SELF_RATIO] = "flat-ratio",
                                              [TABLE_BY_TOTAL_RATIO] = "cum-ratio",
                                              NULL};

static enum exit_status print_theme(const char *name, struct error *error) {
    struct buffer text = {0};
    const bool ok = config_read_theme(name, &text, error);
    fputs(buffer_text(&text), stdout);
    buffer_release(&text);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

static enum exit_status print_report(struct arguments *arguments, struct error *error) {
    const char *needs_terminal = arguments->feed.follow     ? "follow"
                                 : arguments->feed.every_ns ? "every"
                                 : arguments->expect        ? "expect"
                                                            : NULL;
    if (needs_terminal) {
        error_format(error, "--%s is for the viewer, and standard output is not a terminal",
                     needs_terminal);
        return EXIT_BAD_INPUT;
    }
    if (!inputs_request(arguments, 0, error))
        return EXIT_BAD_INPUT;
    arguments->request.prefers_comparison = true;
    const struct subcommand *report =
        workspace_comparing(&arguments->request) ? &subcommand_diff : &subcommand_top;
    return arguments_hand_over(arguments, report, error) ? report->run(arguments, error)
                                                         : EXIT_BAD_INPUT;
}

/* A plain word that is no file, with more after it, was probably meant as a command. */
static bool starts_with_unknown_command(const struct arguments *arguments) {
    const char *word = arguments->operands.count > 1 ? arguments->operands.items[0] : "";
    return *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyz")] && access(word, F_OK) != 0;
}

static enum exit_status run_view(struct arguments *arguments, struct error *error) {
    if (arguments->print_theme)
        return print_theme(arguments->print_theme, error);
    if (starts_with_unknown_command(arguments)) {
        error_format(error, "%s: no such command or file; `profview help` lists the commands",
                     arguments->operands.items[0]);
        return EXIT_BAD_INPUT;
    }
    if (!isatty(STDOUT_FILENO) || ARGUMENT_IS_GIVEN(arguments, format))
        return print_report(arguments, error);
    struct viewing viewing;
    const bool ok =
        viewing_prepare(&viewing, arguments, error) &&
        viewer_run(&viewing.options, &viewing.config, viewing.request, &viewing.feed, error);
    viewing_release(&viewing);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct subcommand subcommand_view = {
    .name = "view",
    .operands = "INPUT...",
    .summary = "Explore in the terminal, which is what happens without a command",
    .options =
        (const struct option[]){
            {"view", 0, "VIEW", "Open on this view", INTO(view), .name_at = view_name_at,
             .is_not_copied = true},
            {"search", 0, "REGEX", "Mark matching frames", INTO(search), .is_not_copied = true},
            {"select", 0, "NAME", "Select this function, or a call given by its path", INTO(select),
             .is_not_copied = true},
            {"sort", 0, "ORDER", "Order Top by this; ratios are for comparisons", INTO(table_order),
             .names = table_order_names, .old_names = old_order_names, .is_not_copied = true},
            {"zoom", 0, "PATH", "Zoom into this call, given as 'main;work'", INTO(zoom),
             .is_not_copied = true},
            INVERT_OPTION,
            {"upward", 0, NULL, "Draw the flame graph with the root at the bottom", INTO(upward),
             .is_not_copied = true},
            {"full-names", 0, NULL, "Do not shorten names", INTO(full_names),
             .is_not_copied = true},
            {"theme", 0, "NAME", "Use default, dark, light, colour-blind, monochrome or a file",
             INTO(theme)},
            {"print-theme", 0, "NAME", "Print a theme, to start your own from", INTO(print_theme)},
            SOURCE_OPTION,
            {"expect", 0, "FILE", "List the assertions of an expected_profile.json", INTO(expect)},
            {"follow", 0, NULL, "Keep reading a file that grows, or a folder that gains files",
             INTO(feed.follow)},
            {"every", 0, "DURATION", "Fetch the URL again this often, into the timeline",
             INTO_AS(feed.every_ns, int64_t, parse_interval)},
            {"history", 0, "N", "Keep this many fetches; 120 by default", INTO(feed.history)},
            COMPARISON_OPTIONS,
            SCALE_OPTION,
            {"swap", 0, NULL, "Swap the sides of a comparison", INTO(swap), .is_not_copied = true},
            {"overlay", 0, NULL, "Draw both sides in one flame graph", INTO(overlay),
             .is_not_copied = true},
            FORMAT_OPTION(diff_format_names),
            ROW_OPTIONS,
            {0},
        },
    .run = run_view,
};
