/* A recording of perf on disk. It may be a folder, and perf itself can be asked to read it. */
#include "base/system/regular_file.h"
#include "workspace/load.h"
#include "workspace/perf_data/script.h"

#include <unistd.h>

static bool is_magic(struct span head) {
    return span_is(head, "PERFILE2") || span_is(head, "2ELIFREP");
}

/* Closes the file. */
static bool has_magic(int fd) {
    char bytes[OPENER_HEAD_BYTES];
    const bool is_whole = pread(fd, bytes, sizeof bytes, 0) == sizeof bytes;
    close(fd);
    return is_whole && is_magic((struct span){bytes, sizeof bytes});
}

/* The file that has the header; NULL if the input is no recording. The caller frees it. Only a
 * regular file is looked into, since that would take a pipe's bytes away. */
static char *find_main_file(const char *input) {
    if (strcmp(input, "-") == 0)
        return NULL;
    struct error unused;
    int fd = regular_file_open(input, INT64_MAX, &unused);
    char *path = fd >= 0 ? string_copy(input) : string_format("%s/data", input);
    if (fd < 0)
        fd = regular_file_open(path, INT64_MAX, &unused);
    if (fd >= 0 && has_magic(fd))
        return path;
    free(path);
    return NULL;
}

static bool claims_perf_data(const char *input) {
    char *path = find_main_file(input);
    const bool is_recording = path != NULL;
    free(path);
    return is_recording;
}

/* With --threads, perf writes data.0, data.1... beside data. */
static string_vector list_parts(const char *main_file) {
    string_vector parts = {0};
    for (;;) {
        char *path = string_format("%s.%zu", main_file, parts.count);
        if (!regular_file_exists(path)) {
            free(path);
            return parts;
        }
        VECTOR_PUSH(parts, path);
    }
}

static struct builder *read_natively(const char *input, const struct load_options *options,
                                     const char **undecoded, struct load_monitor *monitor,
                                     struct error *error) {
    char *found = find_main_file(input);
    const char *main_file = found ? found : input;
    const struct span name = span_basename(span_of(main_file));
    char *kallsyms =
        string_format("%.*skcore_dir/kallsyms", (int)(name.data - main_file), main_file);
    struct load_options own = *options;
    own.read.perf = (struct perf_surroundings){
        .parts = list_parts(main_file),
        .kallsyms = span_is(name, "data") && regular_file_exists(kallsyms) ? kallsyms : NULL,
        .undecoded = undecoded};
    struct builder *builder = load_stream(main_file, &own, monitor, error);
    string_vector_release(&own.read.perf.parts);
    free(kallsyms);
    free(found);
    return builder;
}

static struct builder *open_perf_data(const char *input, const struct load_options *options,
                                      struct load_monitor *monitor, struct error *error) {
    const char *format = options->read.format;
    const char *undecoded = NULL;
    bool lacks_perf = false;
    if (format && strcmp(format, PERF_TEXT_FORMAT) == 0)
        return perf_script_load(input, &options->read, monitor, &lacks_perf, error);
    if (format && strcmp(format, "perf.data") != 0) {
        error_format(error,
                     "--input-format %s does not apply: this is always read as perf.data "
                     "or " PERF_TEXT_FORMAT,
                     format);
        return NULL;
    }
    struct builder *builder =
        read_natively(input, options, format ? NULL : &undecoded, monitor, error);
    if (builder || !undecoded)
        return builder;
    builder = perf_script_load(input, &options->read, monitor, &lacks_perf, error);
    if (lacks_perf)
        return read_natively(input, options, NULL, monitor, error);
    if (builder)
        builder_note(builder, NOTE_WARNING, "read through perf script, since only perf decodes %s",
                     undecoded);
    else
        error_prepend(error, "only perf decodes %s", undecoded);
    return builder;
}

const struct opener opener_perf_data = {
    .claims = claims_perf_data, .may_claim = is_magic, .open = open_perf_data, .is_local = true};
