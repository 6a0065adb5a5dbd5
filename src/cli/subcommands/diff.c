#include "report/diff.h"
#include "cli/inputs.h"
#include "query/compare/gate.h"

enum { ROWS_FOR_READING = 30, ROWS_FOR_PASTING = 10 };

static const char *const order_names[] = {[COST_SELF] = "self", [COST_TOTAL] = "total", NULL};
static const char *const old_order_names[] = {[COST_SELF] = "flat", [COST_TOTAL] = "cum", NULL};

static void print_remark(const char *kind, const char *text) {
    char *line = string_format("%s: %s", kind, text);
    print_diagnostic(line);
    free(line);
}

static culprit_lines_vector find_lines(const struct diff_report *diff,
                                       const struct arguments *arguments) {
    if (arguments->format == REPORT_TSV)
        return (culprit_lines_vector){0};
    return sources_culprit_lines(&arguments->source_folders, arguments->swap, diff->comparison,
                                 &diff->culprits);
}

static enum exit_status compare(const struct analysis *analysis,
                                const struct arguments *arguments) {
    struct diff_report diff = {
        .report = inputs_report(arguments, arguments->format == REPORT_MARKDOWN ? ROWS_FOR_PASTING
                                                                                : ROWS_FOR_READING),
        .order = arguments->diff_order,
        .has_gate = ARGUMENT_IS_GIVEN(arguments, fail_above)};
    diff.report.analysis = analysis;
    diff.verdict = verdict_new(analysis, arguments->scale);
    diff.comparison = diff.verdict->comparison;
    diff.culprits = diff.verdict->culprits;
    diff.warnings = comparison_warnings(diff.comparison);
    struct buffer failure = {0};
    const enum gate_result gate =
        diff.has_gate ? gate_judge(diff.verdict, arguments->fail_above, &failure) : GATE_PASSED;
    diff.gate_failure = gate == GATE_PASSED ? NULL : buffer_text(&failure);
    diff.lines = find_lines(&diff, arguments);
    report_diff(&diff);
    culprit_lines_release(&diff.lines);
    fflush(stdout); /* in a log of both streams, the remarks come last */
    for (size_t i = 0; i < diff.warnings.count; i++)
        print_remark("warning", diff.warnings.items[i]);
    if (gate != GATE_PASSED)
        print_remark(gate == GATE_FAILED ? "failed" : "the gate cannot judge", diff.gate_failure);
    buffer_release(&failure);
    string_vector_release(&diff.warnings);
    verdict_free(diff.verdict);
    return gate == GATE_PASSED   ? EXIT_DONE
           : gate == GATE_FAILED ? EXIT_GATE_FAILED
                                 : EXIT_BAD_INPUT;
}

static enum exit_status run_diff(struct arguments *arguments, struct error *error) {

    const struct analysis *analysis = inputs_analyse(arguments, 0, true, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    const enum exit_status status = scale_check(arguments->scale, analysis, error)
                                        ? compare(analysis, arguments)
                                        : EXIT_BAD_INPUT;
    analysis_free(analysis);
    return status;
}

const struct subcommand subcommand_diff = {
    .name = "diff",
    .operands = "BASE NEW",
    .summary = "Say what changed between two profiles, and why",
    .options =
        (const struct option[]){
            FORMAT_OPTION(diff_format_names),
            {"rows", 'n', "N", "Print at most N rows; 0 for all, with those within noise",
             INTO(rows)},
            {"sort", 0, "ORDER", "Order the rows by the change of this", INTO(diff_order),
             .names = order_names, .old_names = old_order_names},
            OUTPUT_OPTIONS,
            SCALE_OPTION,
            OPERATIONS_OPTION,
            SWAP_OPTION,
            {"fail-above", 0, "PERCENT",
             "Exit 1 if a function grew by more than this much of the base total",
             INTO(fail_above)},
            SOURCE_OPTIONS,
            COMPARISON_OPTIONS,
            {0},
        },
    .basis = BASIS_TOTALS,
    .run = run_diff,
};
