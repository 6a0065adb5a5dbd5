#include "cli/inputs.h"
#include "cli/usage.h"
#include "formats/io/output.h"
#include "workspace/save.h"

static bool check_output(const struct save_request *request, struct error *error) {
    const bool is_stdout = output_is_stdout(request->path);
    if (is_stdout && !request->format)
        return error_set(error, "convert needs --to FORMAT, or -o with a file whose name gives it");
    return usage_check_output(request->path, request->overwrite, error) &&
           save_check(request, error);
}

static bool check_options(const struct arguments *arguments, const struct save_request *request,
                          struct error *error) {
    const struct writer *writer = save_find_writer(request, error);
    if (!writer)
        return false;
    const char *for_pictures = arguments->invert ? "invert" : usage_scaling_option(arguments);
    if (!writer->is_picture && for_pictures)
        return error_set(error, "--%s is for svg, not %s", for_pictures, writer->name);
    const char *for_graphs = ARGUMENT_IS_GIVEN(arguments, rows)               ? "rows"
                             : ARGUMENT_IS_GIVEN(arguments, min_percent)      ? "min-percent"
                             : ARGUMENT_IS_GIVEN(arguments, min_call_percent) ? "min-call-percent"
                                                                              : NULL;
    if (!writer->is_graph && for_graphs)
        return error_set(error, "--%s is for dot, not %s", for_graphs, writer->name);
    return !writer->keeps_frames || !arguments->query.granularity ||
           error_set(error,
                     "--granularity has no effect on %s, which keeps whole frames; give it when "
                     "reading the file",
                     writer->name);
}

static struct graph_limits read_limits(const struct arguments *arguments) {
    struct graph_limits limits = USUAL_GRAPH_LIMITS;
    if (ARGUMENT_IS_GIVEN(arguments, rows))
        limits.most_functions = arguments->rows ? arguments->rows : SIZE_MAX;
    if (ARGUMENT_IS_GIVEN(arguments, min_percent))
        limits.least_percent = arguments->min_percent;
    if (ARGUMENT_IS_GIVEN(arguments, min_call_percent))
        limits.least_call_percent = arguments->min_call_percent;
    return limits;
}

static enum exit_status run_convert(struct arguments *arguments, struct error *error) {
    const struct graph_limits limits = read_limits(arguments);
    const struct save_request request = {
        .path = arguments->output ? arguments->output : "-",
        .format = arguments->to,
        .overwrite = arguments->force,
        .is_inverted = arguments->invert,
        .scale = arguments->scale,
        .limits = &limits,
    };
    if (!check_output(&request, error) || !check_options(arguments, &request, error))
        return EXIT_BAD_INPUT;
    const struct analysis *analysis = inputs_analyse(arguments, 0, arguments->diff, error);
    const bool ok = analysis && scale_check(arguments->scale, analysis, error) &&
                    save_analysis(analysis, &request, error);
    analysis_free(analysis);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

static const char *writer_name_at(size_t index) {
    return all_writers[index] ? all_writers[index]->name : NULL;
}

const struct subcommand subcommand_convert = {
    .name = "convert",
    .operands = "INPUT...",
    .summary = "Save what the query keeps in another format",
    .options =
        (const struct option[]){
            {"to", 0, "WRITER", "Write this format; else the output's name decides", INTO(to),
             .name_at = writer_name_at},
            {"output", 'o', "FILE", "Write here, compressed if it ends in .gz, .zst or .lz4",
             INTO(output)},
            {"force", 0, NULL, "Replace the output if it exists", INTO(force)},
            {"invert", 0, NULL, "Draw an SVG from the leaves to their callers", INTO(invert)},
            {"rows", 'n', "N", "Give dot at most N functions; 80 by default, 0 for all",
             INTO(rows)},
            {"min-percent", 0, "PERCENT", "Leave smaller functions out of dot; 0.5 by default",
             INTO(min_percent)},
            {"min-call-percent", 0, "PERCENT", "Leave smaller calls out of dot; 0.1 by default",
             INTO(min_call_percent)},
            DIFF_OPTION,
            {"scale", 0, "SCALE", "Draw the SVG of a comparison at this scale", INTO(scale),
             .names = scale_names},
            OPERATIONS_OPTION,
            COMPARISON_OPTIONS,
            {0},
        },
    .basis = BASIS_STACKS,
    .run = run_convert,
};
