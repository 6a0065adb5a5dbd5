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
    if (arguments->merge || arguments->series)
        return error_set(error, "check takes each file by itself; `profview convert` adds files");
    if (captures && ARGUMENT_IS_GIVEN(arguments, format))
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

static enum exit_status run_request(const struct arguments *arguments, struct error *error) {
    struct option_uses uses = {0};
    struct workspace_request watched = arguments->request;
    watched.load.uses = &uses;
    const struct workspace_request *request = &watched;
    const bool captures = arguments->capture;
    struct expectations expectations = {0};
    struct check_results results = {.expectations = &expectations};
    struct load_monitor monitor = {0};
    struct progress *progress = progress_start(&monitor);
    bool ok = captures
                  ? capture(request, arguments->query.type, &monitor, &expectations, error)
                  : expectations_load(arguments->operands.items[0], &expectations, error) &&
                        check_files(&request->inputs, &request->load, &monitor, &results, error);
    progress_stop(progress);
    ok = ok && option_uses_check(&uses, error);
    print_diagnostics(&expectations.warnings);
    print_diagnostics(&results.warnings);
    if (ok && captures)
        report_captured(&expectations, stdout);
    else if (ok)
        report_check(&results, arguments->format, stdout);
    const bool failed = results.counts[CHECK_FAILED] > 0;
    check_results_release(&results);
    expectations_release(&expectations);
    return !ok ? EXIT_BAD_INPUT : failed ? EXIT_GATE_FAILED : EXIT_DONE;
}

static enum exit_status run_check(struct arguments *arguments, struct error *error) {
    if (!check_usage(arguments, arguments->capture, error) ||
        !inputs_request(arguments, arguments->capture ? 0 : 1, error))
        return EXIT_BAD_INPUT;
    load_use_only_given_binaries(&arguments->request.load);
    return run_request(arguments, error);
}

static const char *const format_names[] = {
    [REPORT_TEXT] = "text", [REPORT_TSV] = "",        [REPORT_JSON] = "json",
    [REPORT_MARKDOWN] = "", [REPORT_JUNIT] = "junit", NULL};

const struct subcommand subcommand_check = {
    .name = "check",
    .operands = "EXPECTED.json FILE|FOLDER...",
    .summary = "Test profiles against a prof-correctness expectations file",
    .options =
        (const struct option[]){
            FORMAT_OPTION(format_names),
            {"capture", 0, NULL,
             "Take one profile and no expectations, and print ones that it meets", INTO(capture)},
            {0},
        },
    .basis = BASIS_STACKS,
    .run = run_check,
};
