#include "report/tree.h"
#include "cli/inputs.h"

static enum exit_status run_tree(struct arguments *arguments, struct error *error) {
    struct report report;
    if (!inputs_report(arguments, 0, &report, error))
        return EXIT_BAD_INPUT;
    double least_percent = report.format == REPORT_TEXT ? 0.5 : 0;
    if (!arguments_percent(arguments, "min-percent", &least_percent, error))
        return EXIT_BAD_INPUT;
    struct analysis *analysis = inputs_analyse(arguments, 0, false, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    report.analysis = analysis;
    report_tree(&report, arguments_has(arguments, "invert"), least_percent);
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
            {"invert", 0, NULL, "Start from the leaves and go to their callers"},
            {"min-percent", 0, "PERCENT", "Leave out smaller branches; 0.5 for text, else 0"},
            {0},
        },
    .run = run_tree,
};
