#include "report/growth.h"
#include "cli/inputs.h"

static enum exit_status run_growth(struct arguments *arguments, struct error *error) {
    struct report report = inputs_report(arguments, 30);
    arguments->series |= !arguments->merge;
    const struct analysis *analysis = inputs_analyse(arguments, 0, false, error);
    report.analysis = analysis;
    const bool ok = analysis && report_growth(&report, error);
    analysis_free(analysis);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct subcommand subcommand_growth = {
    .name = "growth",
    .operands = "FOLDER | INPUT...",
    .summary = "Rank functions and label values by steady growth over time",
    .options = (const struct option[]){REPORT_OPTIONS, {0}},
    .unused_settings = (const char *const[]){"group-by", NULL},
    .run = run_growth,
};
