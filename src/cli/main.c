#include "base/pages.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "cli/memory_limit.h"
#include "cli/pprof_line.h"
#include "cli/usage.h"
#include "formats/io/output.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

/* Without a limit of the user's, stop a little before the machine or the container would. */
static size_t usual_memory_limit(void) {
    const uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t container = memory_limit_of_container("");
    return MIN(machine, container) / 10 * 9;
}

static enum exit_status run_subcommand(struct arguments *arguments, struct error *error) {
    struct output output;
    if (!arguments->report_path)
        return arguments->subcommand->run(arguments, error);
    if (!usage_check_output(arguments->report_path, arguments->force, error) ||
        !output_open(&output, arguments->report_path, arguments->force, error))
        return EXIT_BAD_INPUT;
    arguments->out = output.file;
    const enum exit_status status = arguments->subcommand->run(arguments, error);
    if (status != EXIT_BAD_INPUT || !*error->text)
        return output_commit(&output, error) ? status : EXIT_BAD_INPUT;
    output_discard(&output);
    return status;
}

static enum exit_status run(struct arguments *arguments, struct error *error) {
    if (arguments->max_memory)
        memory_set_limit((size_t)arguments->max_memory);
    else
        memory_find_limit_by(usual_memory_limit);
    if (arguments->help)
        help_print(arguments->subcommand, stdout);
    else if (arguments->version)
        puts("profview " PROFVIEW_VERSION);
    else
        return run_subcommand(arguments, error);
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    pages_start();
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); /* a write past the limit on file size fails as on a full disk */
    struct arguments arguments = {0};
    struct translated pprof;
    struct error error = {""};
    const bool ok = pprof_translate(argc, argv, &pprof, &error) &&
                    (pprof.words.count ? arguments_parse(&arguments, (int)pprof.words.count,
                                                         pprof.words.items, &error)
                                       : arguments_parse(&arguments, argc, argv, &error));
    arguments.request.load.shows_code |= pprof.names_binary;
    enum exit_status status = ok ? run(&arguments, &error) : EXIT_BAD_INPUT;
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != EXIT_BAD_INPUT) {
        error_format(&error, "standard output: cannot write: %s", strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    if (status == EXIT_BAD_INPUT && *error.text) /* a gate has given its own reason */
        print_diagnostic(error.text);
    arguments_release(&arguments);
    string_vector_release(&pprof.words);
    return (int)status;
}
