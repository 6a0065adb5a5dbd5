#include "cli/viewing.h"

#include "base/text.h"
#include "base/units.h"
#include "cli/inputs.h"
#include "ui/commands/commands.h"
#include "workspace/check_files.h"

enum { DEFAULT_HISTORY = 120 };

static bool load_config(struct config *config, const char *theme, struct error *error) {
    config->is_command = command_exists;
    config_load_defaults(config);
    config_load_users(config);
    if (theme && !config_load_theme(config, theme, error))
        return false;
    for (size_t i = 0; i + 1 < config->faults.count; i++)
        print_diagnostic(config->faults.items[i]);
    return !config->faults.count || error_set(error, "%s", VECTOR_LAST(config->faults));
}

static bool read_feed_options(const struct arguments *arguments, struct feed_options *feed,
                              struct error *error) {
    const char *every = arguments_value(arguments, "every");
    *feed = (struct feed_options){.follow = arguments_has(arguments, "follow"),
                                  .history = DEFAULT_HISTORY};
    if (every &&
        (!quantity_parse_as(span_of(every), UNIT_TIME, &feed->every_ns) || feed->every_ns <= 0))
        return error_set(error, "--every takes a length of time, such as 10s, not \"%s\"", every);
    return arguments_count(arguments, "history", &feed->history, error) &&
           (feed->history || error_set(error, "--history must be at least 1"));
}

/* The viewer adds these itself, as they are by then. Headers are left out as secrets. */
static bool is_left_out_of_command_line(const char *name) {
    static const char *const names[] = {"view",    "search", "zoom",     "select",     "invert",
                                        "swap",    "scale",  "relative", "full-names", "upward",
                                        "overlay", "header", "sort"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static void add_word(struct buffer *line, const char *prefix, const char *text) {
    char *word = strstr(text, "://") ? load_input_name(text) : string_copy(text);
    buffer_add_text(line, prefix);
    text_add_shell_word(line, span_of(word));
    free(word);
}

static void add_input_word(struct buffer *line, const char *input) {
    bool is_ambiguous = input[0] == '-' && input[1];
    for (const struct subcommand *const *subcommand = all_subcommands; *subcommand; subcommand++)
        is_ambiguous |= strcmp((*subcommand)->name, input) == 0;
    add_word(line, is_ambiguous ? " ./" : " ", input);
}

static char *opening_command_line(const struct arguments *arguments,
                                  const struct workspace_request *request) {
    struct buffer line = {0};
    buffer_add_text(&line, "profview");
    for (size_t i = 0; i < request->inputs.count; i++)
        add_input_word(&line, request->inputs.items[i]);
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *option = &arguments->options.items[i];
        if (is_left_out_of_command_line(option->name))
            continue;
        buffer_printf(&line, " --%s", option->name);
        if (*option->value)
            add_word(&line, " ", option->value);
    }
    if (workspace_filters_by_time(request))
        query_add_flags(
            &(struct query){.since = arguments->query.since, .until = arguments->query.until},
            &line);
    return buffer_detach(&line);
}

static bool read_view_options(const struct arguments *arguments, struct viewer_options *options,
                              struct error *error) {
    unsigned view = options->expectations ? VIEW_CHECKS : VIEW_FLAME;
    unsigned scale = SCALE_ABSOLUTE;
    unsigned order = TABLE_AS_FITS;
    if (!arguments_choice(arguments, "view", view_names, &view, error) ||
        !arguments_choice(arguments, "sort", table_order_names, &order, error) ||
        !arguments_choice(arguments, "scale", scale_names, &scale, error))
        return false;
    options->question =
        (struct question){query_copy(&arguments->query), arguments_has(arguments, "invert"), scale,
                          .is_swapped = arguments_has(arguments, "swap")};
    options->display =
        (struct display){view,
                         arguments_has(arguments, "relative"),
                         arguments_has(arguments, "full-names"),
                         arguments_has(arguments, "upward"),
                         arguments_has(arguments, "overlay") ? LAYOUT_OVERLAY : LAYOUT_SIDES,
                         order};
    options->search = arguments_value(arguments, "search");
    options->zoom = arguments_value(arguments, "zoom");
    options->select = arguments_value(arguments, "select");
    arguments_values(arguments, "source", &options->source_folders);
    return view != VIEW_CHECKS || options->expectations ||
           error_set(error, "--view checks needs --expect");
}

static bool load_expectations(struct viewing *viewing, const char *path, struct error *error) {
    struct load_options *load = &viewing->request.load;
    if (!expectations_load(path, &viewing->expectations, error))
        return false;
    for (size_t i = 0; i < viewing->expectations.warnings.count; i++)
        print_diagnostic(viewing->expectations.warnings.items[i]);
    viewing->options.expectations = &viewing->expectations;
    /* As in `check`, results must not depend on which binaries this machine happens to have. */
    load->no_symbolize |= !load->binaries.count && !load->read.symbol_folders.count;
    return true;
}

bool viewing_prepare(struct viewing *viewing, struct arguments *arguments, struct error *error) {
    *viewing = (struct viewing){0};
    struct workspace_request *request = &viewing->request;
    const char *expected = arguments_value(arguments, "expect");
    if (!inputs_request(arguments, 0, request, error) ||
        !read_feed_options(arguments, &viewing->feed, error) ||
        !feed_check(request, &viewing->feed, error) ||
        !load_config(&viewing->config, arguments_value(arguments, "theme"), error) ||
        (expected && !load_expectations(viewing, expected, error)) ||
        !read_view_options(arguments, &viewing->options, error))
        return false;
    request->prefers_comparison = request->is_interactive = true;
    if (workspace_filters_by_time(request)) {
        string_replace(&viewing->options.question.query.since, NULL);
        string_replace(&viewing->options.question.query.until, NULL);
    }
    viewing->options.title = viewing->title =
        load_input_name(request->inputs.count ? request->inputs.items[0] : "comparison");
    viewing->options.command_line = viewing->command_line =
        opening_command_line(arguments, request);
    return true;
}

void viewing_release(struct viewing *viewing) {
    question_release(&viewing->options.question);
    string_vector_release(&viewing->options.source_folders);
    config_release(&viewing->config);
    workspace_request_release(&viewing->request);
    expectations_release(&viewing->expectations);
    free(viewing->title);
    free(viewing->command_line);
}
