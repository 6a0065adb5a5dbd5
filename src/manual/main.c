/* Run by the build: copies a template, replacing each line "@NAME@" with that section. */
#include "base/memory.h"
#include "base/system/regular_file.h"
#include "manual/sections.h"

#include <errno.h>

enum { LARGEST_TEMPLATE_BYTES = 1 << 20 };

static void man_title(FILE *out) {
    fputs(".TH PROFVIEW 1 \"\" \"profview " PROFVIEW_VERSION "\" \"User Commands\"\n", out);
}

static const struct {
    const char *marker;
    void (*print)(FILE *out);
} sections[] = {
    {"@TITLE@", man_title},
    {"@SYNOPSIS@", man_synopsis},
    {"@SUBCOMMANDS@", man_subcommands},
    {"@QUERY_OPTIONS@", man_query_options},
    {"@INPUT_OPTIONS@", man_input_options},
    {"@VIEWER_COMMANDS@", man_viewer_commands},
    {"@FORMATS@", man_formats},
    {"@BASH_TABLES@", bash_tables},
    {"@ZSH_TABLES@", zsh_tables},
    {"@FISH_TABLES@", fish_tables},
};

static bool print_line(FILE *out, struct span line, struct error *error) {
    if (!span_starts_with(line, "@")) {
        fprintf(out, "%.*s\n", (int)line.length, line.data);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (span_is(line, sections[i].marker)) {
            sections[i].print(out);
            return true;
        }
    return error_set(error, "no section %.*s", SPAN_QUOTE(line));
}

static bool write_filled(const char *path, struct span template, struct error *error) {
    FILE *out = fopen(path, "w");
    if (!out)
        return error_set(error, "cannot write %s: %s", path, strerror(errno));
    bool ok = true;
    while (ok && template.length)
        ok = print_line(out, span_take_until(&template, '\n'), error);
    const bool has_failed = ferror(out);
    if (fclose(out) != 0 || has_failed)
        ok = error_set(error, "cannot write %s: %s", path, strerror(errno));
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: fill_template TEMPLATE OUTPUT\n", stderr);
        return 2;
    }
    struct buffer template = {0};
    struct error error;
    const bool ok = regular_file_read(argv[1], LARGEST_TEMPLATE_BYTES, &template, &error) &&
                    write_filled(argv[2], buffer_span(&template), &error);
    if (!ok)
        fprintf(stderr, "%s: %s\n", argv[1], error.text);
    buffer_release(&template);
    return ok ? 0 : 1;
}
