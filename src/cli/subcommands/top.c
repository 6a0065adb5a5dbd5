#include "report/top.h"
#include "cli/inputs.h"

static const char *const order_names[] = {
    [ORDER_SELF] = "self", [ORDER_TOTAL] = "total", [ORDER_NAME] = "name", NULL};
static const char *const old_order_names[] = {[ORDER_SELF] = "flat", [ORDER_TOTAL] = "cum", NULL};

static enum exit_status run_top(struct arguments *arguments, struct error *error) {
    struct report report = inputs_report(arguments, 30);
    const struct analysis *analysis = inputs_analyse(arguments, 0, false, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    report.analysis = analysis;
    report_top(&report, arguments->top_order, arguments->min_percent);
    analysis_free(analysis);
    return EXIT_DONE;
}

const struct subcommand subcommand_top = {
    .name = "top",
    .operands = "INPUT...",
    .summary = "List the costliest functions",
    .options =
        (const struct option[]){REPORT_OPTIONS,
                                {"sort", 0, "ORDER", "Order the rows by this", INTO(top_order),
                                 .names = order_names, .old_names = old_order_names},
                                {"min-percent", 0, "PERCENT",
                                 "Leave out functions with a smaller total", INTO(min_percent)},
                                {0}},
    .basis = BASIS_TOTALS,
    .run = run_top,
};
