#include "workspace/load.h"

#include "base/pool.h"
#include "base/regular_file.h"
#include "formats/io/file_stream.h"
#include "symbols/symbolize.h"
#include "workspace/weights.h"

#include <strings.h>

const struct opener *load_find_opener(const char *input) {
    const struct opener *const *opener = all_openers;
    while (*opener && !(*opener)->claims(input))
        opener++;
    return *opener;
}

static bool names_a_secret(struct span parameter) {
    static const char *const endings[] = {"password", "passwd",    "token", "key",
                                          "secret",   "signature", "auth"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const size_t length = strlen(endings[i]);
        if (parameter.length >= length &&
            strncasecmp(parameter.data + parameter.length - length, endings[i], length) == 0)
            return true;
    }
    return false;
}

char *load_input_name(const char *input) {
    if (strcmp(input, "-") == 0)
        return string_copy("standard input");
    const char *scheme_end = strstr(input, "://");
    if (!scheme_end)
        return string_copy(input);
    const struct span authority = {scheme_end + 3, strcspn(scheme_end + 3, "/?#")};
    const size_t at = span_find_last(authority, '@');
    struct span rest = span_of(authority.data + (at == SPAN_NOT_FOUND ? 0 : at + 1));
    struct buffer name = {0};
    buffer_add(&name, (struct span){input, (size_t)(authority.data - input)});
    buffer_add(&name, span_take_until(&rest, '?'));
    for (char separator = '?'; rest.length; separator = '&') {
        const struct span parameter = span_take_until(&rest, '&');
        const struct span key = span_head(parameter, span_find(parameter, '='));
        buffer_add_byte(&name, separator);
        buffer_add(&name, names_a_secret(key) ? key : parameter);
        if (names_a_secret(key))
            buffer_add_text(&name, "=***");
    }
    return buffer_detach(&name);
}

static struct builder *open_input(const char *input, const struct load_options *options,
                                  struct load_monitor *monitor, struct error *error) {
    const struct opener *opener = load_find_opener(input);
    if (opener)
        return opener->open(input, options, monitor, error);
    struct stream *stream = file_stream_open(input, monitor, error);
    return stream ? registry_read(stream, &options->read, monitor, error) : NULL;
}

/* Takes over the builder, and returns it or its replacement; NULL on failure. */
static struct builder *refine_profile(struct builder *builder, const char *input,
                                      const struct load_options *options, struct error *error) {
    if (!task_check(error) || !weights_declare(builder, options->unit, options->period, error)) {
        builder_free(builder);
        return NULL;
    }
    const int64_t written_ns =
        regular_file_changed_ns(strcmp(input, "-") == 0 ? "/dev/stdin" : input);
    return options->no_symbolize ? builder
                                 : symbolize_profile(builder, &options->read.symbol_folders,
                                                     &options->binaries, written_ns, error);
}

struct builder *load_input(const char *input, const struct load_options *options,
                           struct load_monitor *monitor, struct error *error) {
    char *name = load_input_name(input);
    struct builder *builder = open_input(input, options, monitor, error);
    if (builder && !builder_metadata(builder)->name)
        builder_metadata(builder)->name = builder_add_text(builder, name);
    if (builder)
        builder = refine_profile(builder, input, options, error);
    if (!builder)
        error_prepend(error, "%s", name);
    free(name);
    return builder;
}
