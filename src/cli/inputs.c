#include "cli/inputs.h"

#include "base/pool.h"
#include "base/spare_blocks.h"
#include "base/text.h"
#include "cli/progress.h"
#include "cli/usage.h"
#include "names/generated_names.h"
#include "query/results/health.h"
#include "ui/state/question.h"

#include <sys/stat.h>
#include <unistd.h>

/* Flaws in less of the weight than this are left to `profview info`. */
#define LEAST_SHARE_WARNED 0.01
/* Where perf record writes unless told otherwise. */
#define USUAL_RECORDING "perf.data"

void print_diagnostic(const char *text) {
    struct buffer line = {0};
    text_add_safe(&line, span_of(text));
    fprintf(stderr, "profview: %s\n", buffer_text(&line));
    buffer_release(&line);
}

/* A terminal or /dev/null, as under cron, is read only if "-" asks for it. */
static bool has_standard_input(void) {
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

bool inputs_request(struct arguments *arguments, size_t first_operand, struct error *error) {
    struct workspace_request *request = &arguments->request;
    if (ARGUMENT_IS_GIVEN(arguments, threads))
        pool_set_threads(arguments->threads);
    request->combination = arguments->merge    ? COMBINE_MERGE
                           : arguments->series ? COMBINE_SERIES
                                               : COMBINE_AS_FITS;
    request->load.since = arguments->query.since;
    request->load.until = arguments->query.until;
    string_vector_release(&request->inputs);
    for (size_t i = first_operand; i < arguments->operands.count; i++)
        VECTOR_PUSH(request->inputs, string_copy(arguments->operands.items[i]));
    if (!workspace_resolve_services(request, error) || !usage_check(arguments, error))
        return false;
    if (request->inputs.count || request->sides[SIDE_BASE].inputs.count ||
        request->sides[SIDE_NEW].inputs.count)
        return true;
    if (!has_standard_input() && access(USUAL_RECORDING, F_OK) == 0) {
        VECTOR_PUSH(request->inputs, string_copy(USUAL_RECORDING));
        return true;
    }
    if (!has_standard_input() && first_operand)
        return error_set(error, "no profile given; write profview %s %s",
                         arguments->subcommand->name, arguments->subcommand->operands);
    if (!has_standard_input())
        return error_set(error, "no profile given; name a file, or pipe one in (--help shows how)");
    VECTOR_PUSH(request->inputs, string_copy("-"));
    return true;
}

static void print_warnings(const struct analysis *analysis, enum basis basis,
                           health_memory *health) {
    struct buffer text = {0};
    run_set_add_side_name(&analysis->run_set, SIDE_BASE, &text);
    buffer_add_text(&text, ": ");
    const size_t name_length = analysis->is_comparison ? 0 : text.length;
    string_vector concerns = health_concerns_again(analysis, LEAST_SHARE_WARNED, health);
    if (analysis_caveat(analysis, basis))
        VECTOR_PUSH(concerns, string_copy(analysis_caveat(analysis, basis)));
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

static void prepare_naming(void *unused) {
    (void)unused;
    generated_parts_prepare();
}

bool inputs_load(struct arguments *arguments, struct error *error) {
    if (arguments->loaded.runs.count)
        return true;
    struct load_monitor monitor = {0};
    struct progress *progress = progress_start(&monitor);
    struct task preparing = {.run = prepare_naming};
    task_start(&preparing);
    const bool ok = workspace_load(&arguments->request, &monitor, &arguments->loaded, error);
    task_stop(&preparing);
    progress_stop(progress);
    return ok;
}

static const struct analysis *analyse_loaded(const struct arguments *arguments,
                                             struct error *error) {
    struct query query = arguments->query;
    if (workspace_filters_by_time(&arguments->request))
        query.since = query.until = NULL;
    struct run_set run_set =
        question_run_set(&(struct question){.is_swapped = arguments->swap}, &arguments->loaded);
    const struct analysis *analysis = analysis_new(&run_set, &query, error);
    run_set_release(&run_set);
    if (!analysis || usage_check_loaded(arguments, analysis, error))
        return analysis;
    analysis_free(analysis);
    return NULL;
}

/* Much of analysing is for one thread, so meanwhile another clears up and looks into health. */
struct checkup {
    const struct run_set *loaded;
    health_memory health;
};

static void check_up(void *context) {
    struct checkup *checkup = context;
    spare_blocks_end();
    health_foresee(&checkup->health, checkup->loaded);
}

const struct analysis *inputs_analyse(struct arguments *arguments, size_t first_operand,
                                      bool needs_comparison, struct error *error) {
    if (!inputs_request(arguments, first_operand, error))
        return NULL;
    arguments->request.prefers_comparison = arguments->request.needs_comparison = needs_comparison;
    if (!inputs_load(arguments, error))
        return NULL;
    struct checkup checkup = {.loaded = &arguments->loaded};
    struct task task = {.run = check_up, .context = &checkup};
    task_start(&task);
    const struct analysis *analysis = analyse_loaded(arguments, error);
    task_finish(&task);
    if (analysis && needs_comparison && !analysis->is_comparison) {
        error_format(error,
                     "%s needs two sides: two files or folders, --base and --new for each run, a "
                     "folded file "
                     "with two columns, or --base-where and --new-where",
                     arguments->diff ? "--diff" : "diff");
        analysis_free(analysis);
        analysis = NULL;
    }
    if (analysis)
        print_warnings(analysis, arguments->subcommand->basis, &checkup.health);
    health_memory_release(&checkup.health);
    return analysis;
}

struct report inputs_report(const struct arguments *arguments, size_t text_limit) {
    const bool is_for_reading =
        arguments->format == REPORT_TEXT || arguments->format == REPORT_MARKDOWN;
    const size_t limit =
        ARGUMENT_IS_GIVEN(arguments, rows) || !is_for_reading ? arguments->rows : text_limit;
    return (struct report){.format = arguments->format,
                           .out = arguments->out,
                           .limit = limit ? limit : SIZE_MAX,
                           .is_relative = arguments->relative,
                           .basis = arguments->subcommand->basis};
}

enum exit_status inputs_print_report(struct arguments *arguments, size_t text_limit,
                                     void (*print)(const struct report *report),
                                     struct error *error) {
    struct report report = inputs_report(arguments, text_limit);
    const struct analysis *analysis = inputs_analyse(arguments, 0, false, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    report.analysis = analysis;
    print(&report);
    analysis_free(analysis);
    return EXIT_DONE;
}
