#include "report/callers.h"
#include "cli/inputs.h"

static enum exit_status run_callers(struct arguments *arguments, struct error *error) {
    struct report report = inputs_report(arguments, 30);
    if (!arguments->operands.count) {
        error_format(error, "callers needs a pattern: profview callers REGEX INPUT...");
        return EXIT_BAD_INPUT;
    }
    const struct analysis *analysis = inputs_analyse(arguments, 1, false, error);
    report.analysis = analysis;
    const bool ok = analysis && report_callers(&report, arguments->operands.items[0], error);
    analysis_free(analysis);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct subcommand subcommand_callers = {
    .name = "callers",
    .operands = "REGEX INPUT...",
    .summary = "List the callers and callees of matching functions",
    .options = (const struct option[]){REPORT_OPTIONS, {0}},
    .basis = BASIS_CALLS,
    .run = run_callers,
};
