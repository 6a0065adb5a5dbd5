#include "report/check.h"
#include "check/capture.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "workspace/check_files.h"
#include "workspace/collection.h"

/* A result must follow from the two files alone, so an option that would be ignored is refused. */
static bool check_usage(const struct arguments *arguments, bool captures, struct error *error) {
    if (!query_equals(&arguments->query,
                      &(struct query){.type = captures ? arguments->query.type : NULL}))
        return error_set(error, "check takes no query options%s: it sees the whole profile",
                         captures ? " but --type" : "");
    if (arguments_has(arguments, "merge") || arguments_has(arguments, "series"))
        return error_set(error, "check takes each file by itself; `profview convert` adds files");
    if (captures && arguments_has(arguments, "format"))
        return error_set(error, "--capture prints expectations, and takes no --format");
    return captures || arguments->operands.count ||
           error_set(error, "check needs EXPECTED.json, then a file or a folder");
}

static bool capture(const struct workspace_request *request, const char *type,
                    struct load_monitor *monitor, struct expectations *expectations,
                    struct error *error) {
    if (request->inputs.count != 1 || collection_is_folder(request->inputs.items[0]))
        return error_set(error, "--capture takes one profile");
    struct builder *builder = load_input(request->inputs.items[0], &request->load, monitor, error);
    if (!builder)
        return false;
    const struct indexed_profile *indexed = indexed_profile_new(builder);
    const bool ok =
        check_capture(indexed, type, expectations, error) ||
        error_wrap(error, "%s", profile_text(indexed->profile, indexed->profile->meta.name));
    indexed_profile_release(indexed);
    return ok;
}

static void print_diagnostics(const string_vector *messages) {
    for (size_t i = 0; i < messages->count; i++)
        print_diagnostic(messages->items[i]);
}

static enum exit_status run_request(const struct arguments *arguments,
                                    const struct workspace_request *request,
                                    enum report_format format, struct error *error) {
    const bool captures = arguments_has(arguments, "capture");
    struct expectations expectations = {0};
    struct check_results results = {.expectations = &expectations};
    struct load_monitor monitor = {0};
    struct progress *progress = progress_start(&monitor);
    const bool ok =
        captures ? capture(request, arguments->query.type, &monitor, &expectations, error)
                 : expectations_load(arguments->operands.items[0], &expectations, error) &&
                       check_files(&request->inputs, &request->load, &monitor, &results, error);
    progress_stop(progress);
    print_diagnostics(&expectations.warnings);
    print_diagnostics(&results.warnings);
    if (ok && captures)
        report_captured(&expectations, stdout);
    else if (ok)
        report_check(&results, format, stdout);
    const bool failed = results.counts[CHECK_FAILED] > 0;
    check_results_release(&results);
    expectations_release(&expectations);
    return !ok ? EXIT_BAD_INPUT : failed ? EXIT_GATE_FAILED : EXIT_DONE;
}

static enum exit_status run_check(struct arguments *arguments, struct error *error) {
    static const char *const format_names[] = {"text", "json", "junit", NULL};
    static const enum report_format formats[] = {REPORT_TEXT, REPORT_JSON, REPORT_JUNIT};
    const bool captures = arguments_has(arguments, "capture");
    unsigned format = 0;
    struct workspace_request request = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    if (check_usage(arguments, captures, error) &&
        arguments_choice(arguments, "format", format_names, &format, error) &&
        inputs_request(arguments, captures ? 0 : 1, &request, error)) {
        /* Binaries that happen to be on this machine must not change a result. */
        request.load.no_symbolize |=
            !request.load.binaries.count && !request.load.read.symbol_folders.count;
        status = run_request(arguments, &request, formats[format], error);
    }
    workspace_request_release(&request);
    return status;
}

const struct subcommand subcommand_check = {
    .name = "check",
    .operands = "EXPECTED.json FILE|FOLDER...",
    .summary = "Test profiles against a prof-correctness expectations file",
    .options =
        (const struct option[]){
            {"format", 0, "text|json|junit", "Print in this form"},
            {"capture", 0, NULL,
             "Take one profile and no expectations, and print ones that it meets"},
            {0},
        },
    .run = run_check,
};
