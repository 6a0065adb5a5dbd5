#include "report/tree.h"
#include "cli/inputs.h"

static enum exit_status run_tree(struct arguments *arguments, struct error *error) {
    struct report report = inputs_report(arguments, 0);
    const double least_percent =
        ARGUMENT_IS_GIVEN(arguments, min_percent) || report.format != REPORT_TEXT
            ? arguments->min_percent
            : 0.5;
    const struct analysis *analysis = inputs_analyse(arguments, 0, false, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    report.analysis = analysis;
    report_tree(&report, arguments->invert, least_percent);
    analysis_free(analysis);
    return EXIT_DONE;
}

const struct subcommand subcommand_tree = {
    .name = "tree",
    .operands = "INPUT...",
    .summary = "Print the call tree",
    .options =
        (const struct option[]){
            REPORT_OPTIONS,
            INVERT_OPTION,
            {"min-percent", 0, "PERCENT", "Leave out smaller branches; 0.5 for text, else 0",
             INTO(min_percent)},
            {0},
        },
    .basis = BASIS_STACKS,
    .run = run_tree,
};
