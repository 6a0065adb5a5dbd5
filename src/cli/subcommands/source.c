#include "report/source.h"
#include "cli/inputs.h"
#include "workspace/source/sources.h"

enum { FUNCTIONS_AS_TEXT = 10 };

static bool print_source(struct arguments *arguments, struct sources *sources,
                         struct error *error) {
    struct report report = inputs_report(arguments, FUNCTIONS_AS_TEXT);
    if (!arguments->operands.count)
        return error_set(error, "source needs a pattern: profview source REGEX INPUT...");

    const struct analysis *analysis = inputs_analyse(arguments, 1, arguments->diff, error);
    report.analysis = analysis;
    const bool ok = analysis && report_source(&report, arguments->operands.items[0],
                                              sources_finder(sources), error);
    analysis_free(analysis);
    return ok;
}

static enum exit_status run_source(struct arguments *arguments, struct error *error) {

    struct sources sources = {.folders = &arguments->source_folders};
    const bool ok = print_source(arguments, &sources, error);
    sources_release(&sources);

    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct subcommand subcommand_source = {
    .name = "source",
    .operands = "REGEX INPUT...",
    .summary = "List the source of matching functions, with the cost of each line",
    .options =
        (const struct option[]){
            SOURCE_OPTIONS,
            DIFF_OPTION,
            REPORT_OPTIONS,
            COMPARISON_OPTIONS,
            {0},
        },
    .basis = BASIS_CALLS,
    .run = run_source,
};
