#include "workspace/check_files.h"

#include "formats/expectations/parse.h"
#include "formats/io/file_stream.h"
#include "formats/io/transcode.h"
#include "workspace/collection.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum { LARGEST_EXPECTATIONS_BYTES = 1 << 30, ENCODING_EVIDENCE_BYTES = 64 };

static bool parse_stream(struct stream *stream, struct expectations *expectations,
                         struct error *error) {
    struct input *input = input_new(stream);
    struct buffer text = {0};
    input_need(input, ENCODING_EVIDENCE_BYTES);
    const char *encoding = encoding_detect(input->unread);
    if (encoding)
        input = input_new(transcode_stream_new(input, encoding));
    while (text.length <= LARGEST_EXPECTATIONS_BYTES && input_need(input, 1)) {
        buffer_add(&text, input->unread);
        input_consume(input, input->unread.length);
    }
    const struct span first = span_head(buffer_span(&text), ENCODING_EVIDENCE_BYTES);
    bool ok = false;
    if (input->failed)
        *error = input->failure;
    else if (text.length > LARGEST_EXPECTATIONS_BYTES)
        error_format(error, "it is larger than the limit of %d MiB",
                     LARGEST_EXPECTATIONS_BYTES >> 20);
    else if (!sniff_is_text(first))
        error_format(error, "it is not JSON; the expectations come first, then the profile");
    else
        ok = expectations_parse(buffer_span(&text), expectations, error);
    buffer_release(&text);
    input_free(input);
    return ok;
}

bool expectations_load(const char *path, struct expectations *expectations, struct error *error) {
    struct load_monitor monitor = {0};
    *expectations = (struct expectations){0};
    struct stream *stream = file_stream_open(path, &monitor, error);
    const bool ok = stream && parse_stream(stream, expectations, error);
    for (size_t i = 0; i < expectations->warnings.count; i++) {
        char *warning = expectations->warnings.items[i];
        expectations->warnings.items[i] = string_format("%s: warning: %s", path, warning);
        free(warning);
    }
    return ok || error_wrap(error, "%s", path);
}

struct found_file {
    char *path;
    bool is_named;
};

typedef VECTOR(struct found_file) found_files;

/* Links to folders are not followed. A dangling link is listed, so that it fails if it is chosen.
 */
static bool list_folder(const char *folder, string_vector *folders, found_files *files,
                        struct error *error) {
    DIR *directory = opendir(folder);
    if (!directory)
        return error_set(error, "%s: cannot open: %s", folder, strerror(errno));
    for (const struct dirent *entry = readdir(directory); entry; entry = readdir(directory)) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        char *path = string_format("%s%s%s", folder,
                                   span_ends_with(span_of(folder), "/") ? "" : "/", entry->d_name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            VECTOR_PUSH(*folders, path);
        else if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
            VECTOR_PUSH(*files, (struct found_file){path, false});
        else
            free(path);
    }
    closedir(directory);
    return true;
}

static int compare_files(const void *left, const void *right) {
    return strcmp(((const struct found_file *)left)->path,
                  ((const struct found_file *)right)->path);
}

static bool find_files(const string_vector *inputs, found_files *files, struct error *error) {
    string_vector folders = {0};
    for (size_t i = 0; i < inputs->count; i++)
        if (collection_is_folder(inputs->items[i]))
            VECTOR_PUSH(folders, string_copy(inputs->items[i]));
        else
            VECTOR_PUSH(*files, (struct found_file){string_copy(inputs->items[i]), true});
    bool ok = true;
    for (size_t i = 0; ok && i < folders.count; i++)
        ok = list_folder(folders.items[i], &folders, files, error);
    string_vector_release(&folders);
    VECTOR_SORT(*files, compare_files);
    return ok;
}

/* Arrays go by group. Expectations without groups have one entry, for their own file pattern. */
struct selection {
    size_t count;
    struct regex **patterns;
    bool *applies, *is_first; /* to the current file; it is first if no earlier one applied */
};

static bool selection_init(struct selection *selection, const struct expectations *expectations,
                           struct error *error) {
    const size_t count = MAX(expectations->groups.count, 1);
    *selection = (struct selection){count, allocate_zeroed(count, sizeof(struct regex *)),
                                    allocate(count, sizeof(bool)), allocate(count, sizeof(bool))};
    memset(selection->is_first, true, count);
    for (size_t i = 0; i < count; i++) {
        const char *pattern = expectations->groups.count
                                  ? expectations->groups.items[i].file_pattern
                                  : expectations->file_pattern;
        selection->patterns[i] = pattern ? expectations_regex(pattern, error) : NULL;
        if (pattern && !selection->patterns[i])
            return false;
    }
    return true;
}

static void selection_release(struct selection *selection) {
    for (size_t i = 0; i < selection->count; i++)
        regex_free(selection->patterns[i]);
    free(selection->patterns);
    free(selection->applies);
    free(selection->is_first);
}

static bool select_groups(const struct selection *selection, const struct found_file *file,
                          struct error *error) {
    for (size_t i = 0; i < selection->count; i++) {
        selection->applies[i] =
            file->is_named || expectations_select_file(selection->patterns[i], file->path);
        if (selection->patterns[i] && !regex_check(selection->patterns[i], error))
            return false;
    }
    return true;
}

static bool check_file(const char *path, const struct selection *selection,
                       const struct load_options *options, struct load_monitor *monitor,
                       struct check_results *results, struct error *error) {
    struct builder *builder = load_input(path, options, monitor, error);
    if (!builder)
        return false;
    const struct indexed_profile *indexed = indexed_profile_new(builder);
    const struct check *check =
        check_new(results->expectations, indexed, selection->applies, error);
    const bool ok =
        check ||
        error_wrap(error, "%s", profile_text(indexed->profile, indexed->profile->meta.name));
    if (ok)
        check_results_add(results, check, selection->is_first);
    for (size_t i = 0; i < selection->count; i++)
        selection->is_first[i] &= !selection->applies[i];
    check_free(check);
    indexed_profile_release(indexed);
    return ok;
}

bool check_files(const string_vector *inputs, const struct load_options *options,
                 struct load_monitor *monitor, struct check_results *results, struct error *error) {
    const struct expectations *expectations = results->expectations;
    found_files files = {0};
    struct selection selection;
    bool ok = selection_init(&selection, expectations, error) && find_files(inputs, &files, error);
    for (size_t i = 0; i < files.count; i++) {
        ok = ok && select_groups(&selection, &files.items[i], error);
        if (ok && memchr(selection.applies, true, selection.count))
            ok = check_file(files.items[i].path, &selection, options, monitor, results, error);
        free(files.items[i].path);
    }
    for (size_t i = 0; ok && i < selection.count; i++)
        if (selection.is_first[i])
            check_results_add_missing_file(
                results, inputs->items[0],
                expectations->groups.count ? &expectations->groups.items[i] : NULL, files.count);
    VECTOR_RELEASE(files);
    selection_release(&selection);
    return ok;
}
