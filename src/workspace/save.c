#include "workspace/save.h"

#include "formats/io/output.h"

#include <unistd.h>

static bool has_extension(const struct writer *writer, struct span path) {
    static const char *const compressions[] = {".gz", ".zst", ".zstd", ".lz4"};
    for (size_t i = 0; i < COUNT_OF(compressions); i++)
        if (span_ends_with(path, compressions[i]))
            path.length -= strlen(compressions[i]);
    for (size_t i = 0; i < COUNT_OF(writer->extensions) && writer->extensions[i]; i++)
        if (span_ends_with(path, writer->extensions[i]))
            return true;
    return false;
}

const struct writer *save_find_writer(const struct save_request *request, struct error *error) {
    struct buffer choices = {0};
    const struct writer *const *writer = all_writers;
    for (; *writer; writer++) {
        if (request->format ? strcmp((*writer)->name, request->format) == 0
                            : has_extension(*writer, span_of(request->path)))
            break;
        buffer_separate(&choices, ", ");
        buffer_printf(&choices, "%s (%s)", (*writer)->name, (*writer)->extensions[0]);
    }
    if (!*writer && request->format)
        error_format(error, "no output format \"%s\"; there are %s", request->format,
                     buffer_text(&choices));
    else if (!*writer)
        error_format(error, "the file's name does not say which format to write; there are %s",
                     buffer_text(&choices));
    buffer_release(&choices);
    return *writer;
}

static bool goes_to_terminal(const struct save_request *request) {
    return output_is_stdout(request->path) && isatty(STDOUT_FILENO);
}

bool save_check(const struct save_request *request, struct error *error) {
    const struct writer *writer = save_find_writer(request, error);
    if (!writer)
        return false;
    return !writer->is_binary || !goes_to_terminal(request) ||
           error_set(error, "%s is binary, and standard output is a terminal; name a file with -o",
                     writer->name);
}

static bool write_whole(const struct analysis *analysis, const struct writer *writer,
                        const struct save_request *request, struct error *error) {
    struct output output;
    if (!output_open(&output, request->path, request->overwrite, error))
        return false;
    if (writer->write(&(struct write_request){analysis, request->is_inverted, request->scale,
                                              output.file, goes_to_terminal(request), error,
                                              request->limits}))
        return output_commit(&output, error);
    output_discard(&output);
    return false;
}

bool save_analysis(const struct analysis *analysis, const struct save_request *request,
                   struct error *error) {
    if (!save_check(request, error))
        return false;
    const struct writer *writer = save_find_writer(request, error);
    if (analysis_is_of_glimpse(analysis))
        return error_set(error, "only the start of the file has been read");
    if (analysis->is_comparison && !writer->writes_comparisons)
        return error_set(error, "%s cannot hold a comparison; save it as svg or folded",
                         writer->name);
    if (!writer->keeps_recorded_names || analysis->is_comparison ||
        !analysis->rows.recorded_names.count)
        return write_whole(analysis, writer, request, error);
    struct query query = analysis->query;
    query.keeps_recorded_names = true;
    const struct analysis *as_recorded =
        analysis_new_reusing(&analysis->run_set, &query, analysis->names, error);
    const bool ok = as_recorded && write_whole(as_recorded, writer, request, error);
    analysis_free(as_recorded);
    return ok;
}
