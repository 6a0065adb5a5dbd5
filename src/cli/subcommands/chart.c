#include "report/chart.h"
#include "cli/inputs.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { THREADS_AS_TEXT = 8, USUAL_WIDTH = 100, LEAST_WIDTH = 20, MOST_WIDTH = 10000 };

static int width_of_output(void) {
    struct winsize size;
    const char *columns = getenv("COLUMNS");
    struct span given = span_of(columns ? columns : "");
    uint64_t width = 0;
    if (!span_take_unsigned(&given, 10, &width) || !width)
        width =
            ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
    return (int)MAX(MIN(width, MOST_WIDTH), LEAST_WIDTH);
}

static enum exit_status run_chart(struct arguments *arguments, struct error *error) {
    struct report report = inputs_report(arguments, THREADS_AS_TEXT);
    report.analysis = inputs_analyse(arguments, 0, false, error);
    if (!report.analysis)
        return EXIT_BAD_INPUT;
    const struct chart *chart = chart_new(report.analysis, CHART_CUT_TO_RANGE, error);
    const enum exit_status status = chart ? EXIT_DONE : EXIT_BAD_INPUT;
    if (chart) {
        struct buffer caveats = {0};
        chart_add_caveats(chart, &caveats);
        if (caveats.length)
            fprintf(stderr, "profview: warning: %s\n", buffer_text(&caveats));
        buffer_release(&caveats);
        report_chart(&report, chart, width_of_output());
    } else {
        const struct profile *profile = report.analysis->filtered_runs.items[0].profile;
        error_prepend(error, "%s has no chart", profile_text(profile, profile->meta.name));
    }
    chart_free(chart);
    analysis_free(report.analysis);
    return status;
}

const struct subcommand subcommand_chart = {
    .name = "chart",
    .operands = "INPUT...",
    .summary = "Draw the calls of each thread in order of time",
    .options = (const struct option[]){REPORT_OPTIONS, {0}},
    .unused_settings = (const char *const[]){"group-by", NULL},
    .yields_to_path = true,
    .run = run_chart,
};
