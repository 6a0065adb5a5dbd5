#include "cli/viewing.h"

#include "base/text.h"
#include "cli/inputs.h"
#include "ui/commands/commands.h"
#include "workspace/check_files.h"

enum { DEFAULT_HISTORY = 120 };

static bool load_config(struct config *config, const char *theme, struct error *error) {
    commands_configure(config);
    config_load_users(config);
    if (theme && !config_load_theme(config, theme, error))
        return false;
    for (size_t i = 0; i + 1 < config->faults.count; i++)
        print_diagnostic(config->faults.items[i]);
    return !config->faults.count || error_set(error, "%s", VECTOR_LAST(config->faults));
}

static bool read_feed_options(const struct arguments *arguments, struct feed_options *feed,
                              struct error *error) {
    *feed = arguments->feed;
    if (!ARGUMENT_IS_GIVEN(arguments, feed.history))
        feed->history = DEFAULT_HISTORY;
    else if (feed->history && !feed->every_ns)
        return error_set(error, "--history is for --every");
    if (feed->every_ns && arguments->merge)
        return error_set(error, "--every makes a series, so it takes no --merge");
    return feed->history || error_set(error, "--history must be at least 1");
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
    for (size_t i = 0; i < arguments->given.count; i++) {
        const struct given_option *given = &arguments->given.items[i];
        if (given->option->is_not_copied)
            continue;
        buffer_printf(&line, " --%s", given->option->name);
        if (*given->value)
            add_word(&line, " ", given->value);
    }
    if (workspace_filters_by_time(request))
        query_add_flags(
            &(struct query){.since = arguments->query.since, .until = arguments->query.until},
            &line);
    return buffer_detach(&line);
}

static bool read_view_options(const struct arguments *arguments, struct viewer_options *options,
                              struct error *error) {
    if (ARGUMENT_IS_GIVEN(arguments, rows))
        return error_set(error, "--rows is for reports; `profview top` prints one");
    const struct view *view = arguments->view ? arguments->view : view_at_first(options);
    options->question = (struct question){.query = query_copy(&arguments->query),
                                          .is_inverted = arguments->invert,
                                          .scale = arguments->scale,
                                          .is_swapped = arguments->swap};
    options->display =
        (struct display){.view = view,
                         .is_relative = arguments->relative,
                         .has_full_names = arguments->full_names,
                         .is_upward = arguments->upward,
                         .opens_chains = arguments->open_chains,
                         .hides_panes = arguments->no_panes,
                         .colouring = arguments->colouring,
                         .layout = arguments->overlay ? LAYOUT_OVERLAY : LAYOUT_AS_FITS,
                         .order = ARGUMENT_IS_GIVEN(arguments, table_order) ? arguments->table_order
                                                                            : TABLE_AS_FITS};
    options->search = arguments->search;
    options->zoom = arguments->zoom;
    options->select = arguments->select;
    options->source_folders = arguments->source_folders;
    options->load = &arguments->request.load;
    return view_is_available(view, options) ||
           error_set(error, "--view %s needs --expect", view->name);
}

static bool load_expectations(struct viewing *viewing, const char *path, struct error *error) {

    if (!expectations_load(path, &viewing->expectations, error))
        return false;
    for (size_t i = 0; i < viewing->expectations.warnings.count; i++)
        print_diagnostic(viewing->expectations.warnings.items[i]);
    viewing->options.expectations = &viewing->expectations;
    load_use_only_given_binaries(&viewing->request->load);
    return true;
}

bool viewing_prepare(struct viewing *viewing, struct arguments *arguments, struct error *error) {
    struct workspace_request *request = &arguments->request;
    *viewing = (struct viewing){.request = request};
    const char *expected = arguments->expect;
    if (!inputs_request(arguments, 0, error) ||
        !read_feed_options(arguments, &viewing->feed, error) ||
        !feed_check(request, &viewing->feed, error) ||
        !load_config(&viewing->config, arguments->theme, error) ||
        (expected && !load_expectations(viewing, expected, error)) ||
        !read_view_options(arguments, &viewing->options, error))
        return false;
    /* Labels are the CPU profile's, and a type says whose it is. */
    const struct query *query = &arguments->query;
    if (request->service_url && !request->service.profile &&
        !query_equals(query, &(struct query){0}))
        request->service.profile = service_profile_of_type(query->type);
    request->prefers_comparison = request->is_interactive = request->load.shows_code = true;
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

    config_release(&viewing->config);

    expectations_release(&viewing->expectations);
    free(viewing->title);
    free(viewing->command_line);
}
