#include "workspace/load.h"

#include "formats/io/file_stream.h"
#include "workspace/refine.h"

const struct opener *load_find_opener(const char *input) {
    const struct opener *const *opener = all_openers;
    while (*opener && !(*opener)->claims(input))
        opener++;
    return *opener;
}

char *load_input_name(const char *input) {
    if (strcmp(input, "-") == 0)
        return string_copy("standard input");
    const char *scheme_end = strstr(input, "://");
    if (!scheme_end)
        return string_copy(input);
    const struct span authority = {scheme_end + 3, strcspn(scheme_end + 3, "/?#")};
    const size_t at = span_find_last(authority, '@');
    return string_format("%.*s%s", (int)(authority.data - input), input,
                         authority.data + (at == SPAN_NOT_FOUND ? 0 : at + 1));
}

static struct profile *open_input(const char *input, const struct load_options *options,
                                  struct watch *watch, struct error *error) {
    const struct opener *opener = load_find_opener(input);
    if (opener)
        return opener->open(input, options, watch, error);
    struct stream *stream = file_stream_open(input, watch, error);
    return stream ? registry_read(stream, &options->read, watch, error) : NULL;
}

struct profile *load_input(const char *input, const struct load_options *options,
                           struct watch *watch, struct error *error) {
    char *name = load_input_name(input);
    struct profile *profile = open_input(input, options, watch, error);
    if (profile && !profile->name)
        profile->name = profile_add_text(profile, name);
    if (profile)
        profile = refine_profile(profile, options, watch, error);
    if (!profile)
        error_prepend(error, "%s", name);
    free(name);
    return profile;
}
