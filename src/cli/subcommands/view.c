#include "cli/inputs.h"
#include "cli/suggest.h"
#include "cli/viewing.h"
#include "ui/viewer.h"

#include <unistd.h>

extern const struct subcommand subcommand_top, subcommand_tree, subcommand_labels, subcommand_info,
    subcommand_diff;

static const char *const old_order_names[] = {[TABLE_BY_SELF] = "flat",
                                              [TABLE_BY_TOTAL] = "cum",
                                              [TABLE_BY_NAME] = "",
                                              [TABLE_BY_SELF_RATIO] = "flat-ratio",
                                              [TABLE_BY_TOTAL_RATIO] = "cum-ratio",
                                              NULL};

static enum exit_status print_theme(const struct arguments *arguments, struct error *error) {
    if (arguments->given.count > 1 || arguments->operands.count ||
        !query_equals(&arguments->query, &(struct query){0})) {
        error_format(error, "--print-theme takes no input and no other option");
        return EXIT_BAD_INPUT;
    }
    struct buffer text = {0};
    const bool ok = config_read_theme(arguments->print_theme, &text, error);
    fputs(buffer_text(&text), stdout);
    buffer_release(&text);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

/* The report that says what the view would show; NULL if there is none. */
static const struct subcommand *find_report(const struct view *view, bool is_comparison,
                                            struct error *error) {
    static const struct subcommand *const reports[] = {&subcommand_tree, &subcommand_labels,
                                                       &subcommand_info};
    if (!view || view == view_find("top"))
        return is_comparison ? &subcommand_diff : &subcommand_top;
    for (size_t i = 0; !is_comparison && i < COUNT_OF(reports); i++)
        if (strcmp(reports[i]->name, view->name) == 0)
            return reports[i];
    error_format(error, "--view %s needs the viewer; a pipe or --format takes %s", view->name,
                 is_comparison ? "only top for a comparison" : "top, tree, labels or info");
    return NULL;
}

/* With `is_settled` false, the input may yet prove to be a comparison. */
static const struct subcommand *choose_report(const struct arguments *arguments, bool is_comparison,
                                              bool is_settled, struct error *error) {
    const struct subcommand *report = find_report(arguments->view, is_comparison, error);
    for (size_t i = 0; report && i < arguments->given.count; i++) {
        const char *name = arguments->given.items[i].option->name;
        const bool may_compare = !is_settled && subcommand_takes(&subcommand_diff, name);
        /* Only diff shortens names. */
        const bool is_met =
            strcmp(name, "view") == 0 || (strcmp(name, "full-names") == 0 && !is_comparison);
        if (subcommand_takes(report, name) || may_compare || is_met)
            continue;
        if (subcommand_takes(&subcommand_diff, name) && !subcommand_takes(&subcommand_top, name))
            error_format(error, "--%s is for a comparison", name);
        else
            error_format(error, "--%s is for the viewer, and %s, so %s is printed", name,
                         ARGUMENT_IS_GIVEN(arguments, format) ? "--format is given"
                                                              : "standard output is not a terminal",
                         report->name);
        return NULL;
    }
    return report;
}

static enum exit_status print_report(struct arguments *arguments, struct error *error) {
    struct workspace_request *request = &arguments->request;
    if (!inputs_request(arguments, 0, error))
        return EXIT_BAD_INPUT;
    /* --type picks one of a file's two columns. */
    request->prefers_comparison = !arguments->query.type || request->inputs.count != 1;
    /* What can be refused is refused before a long load. */
    if (!choose_report(arguments, workspace_comparing(request), false, error) ||
        !inputs_load(arguments, error))
        return EXIT_BAD_INPUT;
    const struct subcommand *report =
        choose_report(arguments, run_set_is_comparison(&arguments->loaded), true, error);
    return report && arguments_hand_over(arguments, report, error) ? report->run(arguments, error)
                                                                   : EXIT_BAD_INPUT;
}

/* A plain word that is no file, with more after it, was probably meant as a command. */
static bool starts_with_unknown_command(const struct arguments *arguments) {
    const char *word = arguments->operands.count > 1 ? arguments->operands.items[0] : "";
    return *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyz")] && access(word, F_OK) != 0;
}

static void refuse_command(const char *word, struct error *error) {
    struct suggestion near = {.typed = span_of(word)};
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++)
        suggestion_consider(&near, "", (*subcommand)->name);
    error_format(error, "%s: no such command or file; %s%s%s", word,
                 near.word ? "did you mean " : "`profview help` lists the commands",
                 near.word ? near.word : "", near.word ? "?" : "");
}

static enum exit_status run_view(struct arguments *arguments, struct error *error) {
    if (arguments->print_theme)
        return print_theme(arguments, error);
    if (starts_with_unknown_command(arguments)) {
        refuse_command(arguments->operands.items[0], error);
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
            {"colour", 0, "BY", "Colour flame graphs by this", INTO(colouring),
             .names = colouring_names, .is_not_copied = true},
            {"open-chains", 0, NULL, "Give each call of a straight chain a row", INTO(open_chains),
             .is_not_copied = true},
            {"no-panes", 0, NULL, "Hide the hot spots and the source below the graph",
             INTO(no_panes), .is_not_copied = true},
            {"theme", 0, "NAME", "Use default, dark, light, colour-blind, monochrome or a file",
             INTO(theme)},
            {"print-theme", 0, "NAME", "Print a theme, to start your own from", INTO(print_theme)},
            SOURCE_OPTIONS,
            {"expect", 0, "FILE", "List the assertions of an expected_profile.json", INTO(expect)},
            {"follow", 0, NULL, "Keep reading a file that grows, or a folder that gains files",
             INTO(feed.follow)},
            {"every", 0, "DURATION", "Fetch the URL again this often, into the timeline",
             INTO_AS(feed.every_ns, int64_t, parse_interval)},
            {"history", 0, "N", "Keep this many fetches; 120 by default", INTO(feed.history)},
            COMPARISON_OPTIONS,
            SCALE_OPTION,
            OPERATIONS_OPTION,
            SWAP_OPTION,
            {"overlay", 0, NULL, "Draw both sides in one flame graph", INTO(overlay),
             .is_not_copied = true},
            FORMAT_OPTION(diff_format_names),
            ROW_OPTIONS,
            {0},
        },
    .run = run_view,
};
