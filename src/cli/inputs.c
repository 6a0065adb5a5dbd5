#include "cli/inputs.h"

#include "base/pool.h"
#include "base/text.h"
#include "cli/progress.h"
#include "query/results/health.h"

#include <sys/stat.h>
#include <unistd.h>

/* Flaws in less of the weight than this are left to `profview info`. */
#define LEAST_SHARE_WARNED 0.01

void print_diagnostic(const char *text) {
    struct buffer line = {0};
    text_add_safe(&line, span_of(text));
    fprintf(stderr, "profview: %s\n", buffer_text(&line));
    buffer_release(&line);
}

static bool set_scope(struct query *scope, const char *setting, struct span value,
                      struct error *error) {
    char *text = span_copy(value);
    const bool ok = query_set(scope, query_find_setting(span_of(setting)), text, error);
    free(text);
    return ok;
}

/* Takes --base, --base-where and the like, or the same for --new. */
static bool take_side_option(const struct given_option *option, const char *side_name,
                             struct side_request *side, struct error *error) {
    struct span name = span_of(option->name);
    const struct span value = span_of(option->value);
    if (!span_take_prefix(&name, side_name))
        return true;
    if (!name.length)
        VECTOR_PUSH(side->inputs, string_copy(option->value));
    if (span_is(name, "-where") || span_is(name, "-where-not") || span_is(name, "-type"))
        return set_scope(&side->scope, name.data + 1, value, error);
    if (!span_is(name, "-time"))
        return true;
    const size_t dots = span_find_text(value, "..");
    if (dots == SPAN_NOT_FOUND)
        return error_set(error, "write FROM..TO, such as +0s..+30s");
    return set_scope(&side->scope, "since", span_head(value, dots), error) &&
           set_scope(&side->scope, "until", span_from(value, dots + 2), error);
}

static bool read_load_options(const struct arguments *arguments, struct load_options *load,
                              struct error *error) {
    size_t threads = pool_threads();
    if (!arguments_count(arguments, "threads", &threads, error))
        return false;
    pool_set_threads(threads);
    *load = (struct load_options){
        .read =
            {
                .format = arguments_value(arguments, "input-format"),
                .strict = arguments_has(arguments, "strict"),
                .strip_offsets = arguments_has(arguments, "strip-offsets"),
                .ark_layout = arguments_value(arguments, "ark-layout"),

            },
        .unit = arguments_value(arguments, "unit"),
        .period = arguments_value(arguments, "period"),
        .no_symbolize = arguments_has(arguments, "no-symbolize"),
        .ca_file = arguments_value(arguments, "ca-file"),
        .timeout = arguments_value(arguments, "timeout"),
        .since = arguments->query.since,
        .until = arguments->query.until,
    };
    arguments_values(arguments, "symbols", &load->read.symbol_folders);
    arguments_values(arguments, "binary", &load->binaries);
    arguments_values(arguments, "header", &load->headers);
    return true;
}

/* A slip in these would otherwise show only as missing names or source. */
static bool check_paths(const struct arguments *arguments, struct error *error) {
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *option = &arguments->options.items[i];
        const struct span name = span_of(option->name);
        struct stat status;
        if ((span_is(name, "source") || span_is(name, "symbols")) &&
            (stat(option->value, &status) != 0 || !S_ISDIR(status.st_mode)))
            return error_set(error, "--%s: %s is not a folder", option->name, option->value);
    }
    return true;
}

/* A terminal or /dev/null, as under cron, is read only if "-" asks for it. */
static bool has_standard_input(void) {
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

bool inputs_request(struct arguments *arguments, size_t first_operand,
                    struct workspace_request *request, struct error *error) {
    *request = (struct workspace_request){0};
    if (!read_load_options(arguments, &request->load, error) || !check_paths(arguments, error))
        return false;
    if (arguments_has(arguments, "merge") && arguments_has(arguments, "series"))
        return error_set(error, "--merge and --series exclude each other");
    request->combination = arguments_has(arguments, "merge")    ? COMBINE_MERGE
                           : arguments_has(arguments, "series") ? COMBINE_SERIES
                                                                : COMBINE_AS_FITS;
    for (size_t i = first_operand; i < arguments->operands.count; i++)
        VECTOR_PUSH(request->inputs, string_copy(arguments->operands.items[i]));
    for (size_t i = 0; i < arguments->options.count; i++) {
        const struct given_option *option = &arguments->options.items[i];
        if (!take_side_option(option, "base", &request->sides[SIDE_BASE], error) ||
            !take_side_option(option, "new", &request->sides[SIDE_NEW], error))
            return error_wrap(error, "--%s", option->name);
    }
    if (request->inputs.count || request->sides[SIDE_BASE].inputs.count ||
        request->sides[SIDE_NEW].inputs.count)
        return true;
    if (!has_standard_input() && first_operand)
        return error_set(error, "no profile given; write profview %s %s",
                         arguments->subcommand->name, arguments->subcommand->operands);
    if (!has_standard_input())
        return error_set(error, "no profile given; name a file, or pipe one in (--help shows how)");
    VECTOR_PUSH(request->inputs, string_copy("-"));
    return true;
}

static void print_warnings(const struct analysis *analysis) {
    struct buffer text = {0};
    run_set_add_side_name(&analysis->run_set, SIDE_BASE, &text);
    buffer_add_text(&text, ": ");
    const size_t name_length = analysis->is_comparison ? 0 : text.length;
    string_vector concerns = health_concerns(analysis, LEAST_SHARE_WARNED);
    for (size_t i = 0; i < concerns.count; i++) {
        buffer_set_length(&text, name_length);
        buffer_printf(&text, "warning: %s", concerns.items[i]);
        print_diagnostic(buffer_text(&text));
    }
    buffer_set_length(&text, name_length);
    if (analysis_explain_emptiness(analysis, &text))
        print_diagnostic(buffer_text(&text));
    string_vector_release(&concerns);
    buffer_release(&text);
}

static struct analysis *load_and_analyse(const struct workspace_request *request,
                                         const struct query *given, struct error *error) {
    struct load_monitor monitor = {0};
    struct progress *progress = progress_start(&monitor);
    struct run_set run_set = {0};
    struct query query = *given;
    if (workspace_filters_by_time(request))
        query.since = query.until = NULL;
    struct analysis *analysis = workspace_load(request, &monitor, &run_set, error)
                                    ? analysis_new(&run_set, &query, error)
                                    : NULL;
    progress_stop(progress);
    run_set_release(&run_set);
    return analysis;
}

struct analysis *inputs_analyse(struct arguments *arguments, size_t first_operand,
                                bool needs_comparison, struct error *error) {
    struct workspace_request request;
    struct analysis *analysis = NULL;
    if (inputs_request(arguments, first_operand, &request, error)) {
        request.prefers_comparison = needs_comparison;
        analysis = load_and_analyse(&request, &arguments->query, error);
    }
    workspace_request_release(&request);
    if (analysis && needs_comparison && !analysis->is_comparison) {
        error_format(error,
                     "%s needs two sides: two files, --base and --new for each run, a folded file "
                     "with two columns, or --base-where and --new-where",
                     arguments_has(arguments, "diff") ? "--diff" : "diff");
        analysis_free(analysis);
        return NULL;
    }
    if (analysis)
        print_warnings(analysis);
    return analysis;
}

bool inputs_report(const struct arguments *arguments, size_t text_limit, struct report *report,
                   struct error *error) {
    static const char *const formats[] = {"text", "tsv", "json", NULL};
    unsigned format = REPORT_TEXT;
    if (!arguments_choice(arguments, "format", formats, &format, error))
        return false;
    size_t limit = format == REPORT_TEXT ? text_limit : 0;
    if (!arguments_count(arguments, "rows", &limit, error))
        return false;
    *report = (struct report){.format = format,
                              .out = stdout,
                              .limit = limit ? limit : SIZE_MAX,
                              .is_relative = arguments_has(arguments, "relative")};
    return true;
}

enum exit_status inputs_print_report(struct arguments *arguments, size_t text_limit,
                                     void (*print)(const struct report *report),
                                     struct error *error) {
    struct report report;
    if (!inputs_report(arguments, text_limit, &report, error))
        return EXIT_BAD_INPUT;
    struct analysis *analysis = inputs_analyse(arguments, 0, false, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    report.analysis = analysis;
    print(&report);
    analysis_free(analysis);
    return EXIT_DONE;
}
