#include "workspace/load.h"

#include "base/pool.h"
#include "base/system/regular_file.h"
#include "formats/io/file_stream.h"
#include "symbols/binary_map.h"
#include "symbols/symbolize.h"
#include "symbols/unwind/unwind.h"
#include "workspace/sidecar.h"
#include "workspace/weights.h"

#include <strings.h>

const struct opener *load_find_opener(const char *input) {
    const struct opener *const *opener = all_openers;
    while (*opener && !(*opener)->claims(input))
        opener++;
    return *opener;
}

static const struct opener *find_remote_opener(const char *input) {
    const struct opener *const *opener = all_openers;
    while (*opener && ((*opener)->is_local || !(*opener)->claims(input)))
        opener++;
    return *opener;
}

bool load_is_remote(const char *input) {
    return find_remote_opener(input) != NULL;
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

static int64_t written_ns(const char *input) {
    return regular_file_changed_ns(strcmp(input, "-") == 0 ? "/dev/stdin" : input);
}

/* Takes over the stream. */
static struct builder *read_stream(struct stream *stream, const struct load_options *options,
                                   struct load_monitor *monitor, struct error *error) {
    struct read_options read = options->read;
    read.perf.written_ns = stream->written_ns;
    read.perf.unwinder =
        unwinder_new(&options->read.symbol_folders, &options->binaries, read.perf.written_ns);
    struct builder *builder = registry_read(stream, &read, monitor, error);
    unwinder_free(read.perf.unwinder);
    return builder;
}

struct builder *load_stream(const char *input, const struct load_options *options,
                            struct load_monitor *monitor, struct error *error) {
    struct stream *stream = file_stream_open(input, monitor, error);
    return stream ? read_stream(stream, options, monitor, error) : NULL;
}

/* Asking the openers would open it once more, which shows in a folder of small files. */
static bool is_plain_file(const struct stream *stream) {
    char bytes[OPENER_HEAD_BYTES];
    if (!stream->read_at)
        return false;
    const struct span head = {bytes, stream->read_at(stream, 0, bytes, sizeof bytes)};
    for (const struct opener *const *opener = all_openers; *opener; opener++)
        if ((*opener)->is_local && (*opener)->may_claim(head))
            return false;
    return true;
}

static struct builder *open_input(const char *input, const struct load_options *options,
                                  struct load_monitor *monitor, struct error *error) {
    const struct opener *opener = find_remote_opener(input);
    if (!opener) {
        struct stream *stream = file_stream_open(input, monitor, error);
        if (!stream)
            return NULL;
        opener = is_plain_file(stream) ? NULL : load_find_opener(input);
        if (!opener)
            return read_stream(stream, options, monitor, error);
        stream->free(stream);
    }
    const char *format = options->read.format;
    if (opener->format && format && strcmp(format, opener->format) != 0) {
        error_format(error, "--input-format %s does not apply: this is always read as %s", format,
                     opener->format);
        return NULL;
    }
    return opener->open(input, options, monitor, error);
}

bool load_declare_weights(struct builder *builder, const struct load_options *options,
                          struct error *error) {
    if (options->unit) {
        struct error reason;
        const bool is_taken = weights_declare_unit(builder, options->unit, &reason);
        option_uses_add(options->uses, USE_UNIT, is_taken ? NULL : reason.text);
        if (!is_taken)
            builder_note(builder, NOTE_WARNING, "%s", reason.text);
    }
    return !options->period || weights_declare_period(builder, options->period, error);
}

static void add_reader_uses(const struct profile *profile, const struct load_options *options) {
    struct span description = profile_string(profile, profile->meta.format);
    const struct span format = span_take_until(&description, ',');
    const bool is_ark = span_is(format, "ark");
    if (options->read.strip_offsets)
        option_uses_add(options->uses, USE_STRIP_OFFSETS,
                        span_starts_with(format, "folded")
                            ? NULL
                            : "--strip-offsets is for folded stacks, and no input is");
    if (options->read.ark_layout)
        option_uses_add(
            options->uses, USE_ARK_LAYOUT,
            is_ark ? NULL : "--ark-layout is for ArkCompiler's binary files, and no input is one");
    if (options->read.symbol_folders.count && options->no_symbolize)
        option_uses_add(options->uses, USE_SYMBOLS,
                        is_ark ? NULL : "--symbols has no effect beside --no-symbolize");
}

static bool lacks_names(const struct profile *profile) {
    for (uint32_t i = 0; i < profile->frames.count; i++)
        if (frame_lacks_name(profile, profile_frame(profile, i)))
            return true;
    return false;
}

struct builder *load_names(struct builder *builder, const char *input,
                           const struct load_options *options, struct error *error) {
    const bool is_named = !lacks_names(builder_profile(builder));
    const bool keeps_binaries = options->shows_code && is_named;
    const bool has_no_work =
        is_named && !options->binaries.count && !builder_metadata(builder)->is_perf_recording;
    return options->no_symbolize || has_no_work
               ? builder
               : symbolize_profile(builder, &options->read.symbol_folders,
                                   keeps_binaries ? &(string_vector){0} : &options->binaries,
                                   written_ns(input), error);
}

/* Takes over the builder, and returns it or its replacement; NULL on failure. */
static struct builder *refine_profile(struct builder *builder, const char *input,
                                      const struct load_options *options, struct error *error) {
    if (!task_check(error) || !load_declare_weights(builder, options, error)) {
        builder_free(builder);
        return NULL;
    }
    add_reader_uses(builder_profile(builder), options);
    builder = load_names(builder, input, options, error);
    /* Second, as a binary has lines and inlined calls too. */
    if (builder && (!options->no_symbolize || options->keeps_sidecars))
        sidecar_add_names(builder, input);
    return builder;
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
