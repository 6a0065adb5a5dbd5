#include "report/asm/asm.h"
#include "cli/inputs.h"
#include "workspace/asm/disassembler.h"
#include "workspace/source/sources.h"

enum { FUNCTIONS_AS_TEXT = 5 };

static void list(void *disassembler, const struct analysis *analysis, uint32_t group,
                 const uint32_t *rows, size_t count, struct asm_listing *listings) {
    disassembler_list(disassembler, analysis, group, rows, count, listings);
}

static enum exit_status run_asm(struct arguments *arguments, struct error *error) {
    if (!arguments->operands.count) {
        error_format(error, "asm needs a pattern: profview asm REGEX INPUT...");
        return EXIT_BAD_INPUT;
    }
    arguments->request.load.shows_code = true;
    struct report report = inputs_report(arguments, FUNCTIONS_AS_TEXT);
    report.analysis = inputs_analyse(arguments, 1, arguments->diff, error);
    if (!report.analysis)
        return EXIT_BAD_INPUT;
    struct sources sources = {.folders = &arguments->source_folders};
    struct disassembler *disassembler =
        disassembler_new(&arguments->request.load, sources_finder(&sources));
    const bool ok = report_asm(&report, arguments->operands.items[0],
                               (struct asm_lister){list, disassembler}, error);
    disassembler_free(disassembler);
    sources_release(&sources);
    analysis_free(report.analysis);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct subcommand subcommand_asm = {
    .name = "asm",
    .operands = "REGEX INPUT...",
    .summary = "Disassemble matching functions, with the cost of each instruction",
    .options =
        (const struct option[]){
            SOURCE_OPTIONS,
            DIFF_OPTION,
            REPORT_OPTIONS,
            COMPARISON_OPTIONS,
            {0},
        },
    .yields_to_path = true,
    .basis = BASIS_STACKS,
    .run = run_asm,
};
