#include "base/units.h"
#include "cli/help.h"
#include "cli/inputs.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

/* Without a limit of the user's, stop a little before the machine would. */
static bool limit_memory(const struct arguments *arguments, struct error *error) {
    const char *text = arguments_value(arguments, "max-memory");
    int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 10 * 9;
    if (text) {
        char *with_b = string_format("%sB", text); /* 2G is 2GB */
        const bool ok = quantity_parse_as(span_of(text), UNIT_MEMORY, &bytes) ||
                        quantity_parse_as(span_of(with_b), UNIT_MEMORY, &bytes);
        free(with_b);
        if (!ok || bytes <= 0)
            return error_set(error, "--max-memory takes a size, such as 2GB, not \"%s\"", text);
    }
    memory_set_limit((size_t)bytes);
    return true;
}

static enum exit_status run(struct arguments *arguments, struct error *error) {
    if (arguments_has(arguments, "help"))
        help_print(arguments->subcommand, stdout);
    else if (arguments_has(arguments, "version"))
        puts("profview " PROFVIEW_VERSION);
    else
        return limit_memory(arguments, error) ? arguments->subcommand->run(arguments, error)
                                              : EXIT_BAD_INPUT;
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); /* a write past the limit on file size fails as on a full disk */
    struct arguments arguments;
    struct error error = {""};
    enum exit_status status =
        arguments_parse(&arguments, argc, argv, &error) ? run(&arguments, &error) : EXIT_BAD_INPUT;
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != EXIT_BAD_INPUT) {
        error_format(&error, "standard output: cannot write: %s", strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    if (status == EXIT_BAD_INPUT)
        print_diagnostic(error.text);
    arguments_release(&arguments);
    return (int)status;
}
