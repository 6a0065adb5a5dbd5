#include "report/diff.h"
#include "cli/inputs.h"
#include "query/compare/gate.h"

enum { ROWS_FOR_READING = 30 };

struct diff_options {
    struct diff_report diff;
    enum scale scale;
    double limit_percent;
};

static bool read_options(const struct arguments *arguments, struct diff_options *options,
                         struct error *error) {
    static const char *const formats[] = {"text", "tsv", "json", "markdown", NULL};
    static const char *const orders[] = {"flat", "cum", NULL};
    unsigned format = REPORT_TEXT;
    unsigned scale = SCALE_ABSOLUTE;
    unsigned order = COST_SELF;
    if (!arguments_choice(arguments, "format", formats, &format, error) ||
        !arguments_choice(arguments, "scale", scale_names, &scale, error) ||
        !arguments_choice(arguments, "sort", orders, &order, error) ||
        !arguments_percent(arguments, "fail-above", &options->limit_percent, error))
        return false;
    size_t limit = format == REPORT_TEXT || format == REPORT_MARKDOWN ? ROWS_FOR_READING : 0;
    if (!arguments_count(arguments, "rows", &limit, error))
        return false;
    options->scale = scale;
    options->diff = (struct diff_report){
        .report = {.format = format, .out = stdout, .limit = limit ? limit : SIZE_MAX},
        .order = order,
        .has_gate = arguments_has(arguments, "fail-above")};
    return true;
}

static void print_remark(const char *kind, const char *text) {
    char *line = string_format("%s: %s", kind, text);
    print_diagnostic(line);
    free(line);
}

static enum exit_status compare(const struct analysis *analysis,
                                const struct diff_options *options) {
    struct diff_report diff = options->diff;
    diff.report.analysis = analysis;
    diff.comparison = comparison_new(analysis, options->scale);
    diff.culprits = culprits_find(diff.comparison);
    diff.warnings = comparison_warnings(diff.comparison);
    struct buffer failure = {0};
    const bool passes = !diff.has_gate || gate_passes(diff.comparison, &diff.culprits,
                                                      options->limit_percent, &failure);
    diff.gate_failure = passes ? NULL : buffer_text(&failure);
    report_diff(&diff);
    fflush(stdout); /* in a log of both streams, the remarks come last */
    for (size_t i = 0; i < diff.warnings.count; i++)
        print_remark("warning", diff.warnings.items[i]);
    if (!passes)
        print_remark("failed", diff.gate_failure);
    buffer_release(&failure);
    string_vector_release(&diff.warnings);
    culprits_release(&diff.culprits);
    comparison_free(diff.comparison);
    return passes ? EXIT_DONE : EXIT_GATE_FAILED;
}

static enum exit_status run_diff(struct arguments *arguments, struct error *error) {
    struct diff_options options = {0};
    if (!read_options(arguments, &options, error))
        return EXIT_BAD_INPUT;
    struct analysis *analysis = inputs_analyse(arguments, 0, true, error);
    if (!analysis)
        return EXIT_BAD_INPUT;
    const enum exit_status status =
        scale_check(options.scale, analysis, error) ? compare(analysis, &options) : EXIT_BAD_INPUT;
    analysis_free(analysis);
    return status;
}

const struct subcommand subcommand_diff = {
    .name = "diff",
    .operands = "BASE NEW",
    .summary = "Say what changed between two profiles, and why",
    .options =
        (const struct option[]){
            {"format", 0, "text|tsv|json|markdown", "Print in this form"},
            {"rows", 'n', "N", "Print at most N rows; 0 for all, with those within noise"},
            {"sort", 0, "flat|cum", "Order the rows by the change of this"},
            {"scale", 0, "absolute|rate|share",
             "Compare values as they are, per second or as shares"},
            {"fail-above", 0, "PERCENT",
             "Exit 1 if a function grew by more than this much of the base total"},
            COMPARISON_OPTIONS,
            {0},
        },
    .run = run_diff,
};
