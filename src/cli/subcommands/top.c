#include "report/top.h"
#include "cli/inputs.h"

static enum exit_status run_top(struct arguments *arguments, struct error *error) {
    static const char *const orders[] = {"flat", "cum", "name", NULL};
    unsigned order = ORDER_SELF;
    struct report report;
    if (!arguments_choice(arguments, "sort", orders, &order, error) ||
        !inputs_report(arguments, 30, &report, error))
        return EXIT_BAD_INPUT;
    struct analysis *analysis = inputs_analyse(arguments, 0, false, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    report.analysis = analysis;
    report_top(&report, order);
    analysis_free(analysis);
    return EXIT_DONE;
}

const struct subcommand subcommand_top = {
    .name = "top",
    .operands = "INPUT...",
    .summary = "List the costliest functions",
    .options = (const struct option[]){REPORT_OPTIONS,
                                       {"sort", 0, "flat|cum|name", "Order the rows by this"},
                                       {0}},
    .run = run_top,
};
