#include "workspace/source/sources.h"

#include "base/pool.h"
#include "base/regular_file.h"
#include "workspace/source/go_folders.h"

#include <limits.h>
#include <unistd.h>

enum { LARGEST_SOURCE_BYTES = 16 << 20 };

struct root {
    char *folder;
    bool is_module_cache;
};
typedef VECTOR(struct root) root_vector;

static void split_lines(struct source_file *file) {
    struct span rest = buffer_span(&file->text);
    span_take_prefix(&rest, "\xef\xbb\xbf");
    while (rest.length) {
        struct span line = span_take_until(&rest, '\n');
        line.length -= span_ends_with(line, "\r");
        VECTOR_PUSH(file->lines, line);
    }
}

static bool read_text(const char *path, struct buffer *text, struct error *error) {
    if (!regular_file_read(path, LARGEST_SOURCE_BYTES, text, error))
        return false;
    if (span_find(buffer_span(text), '\0') == SPAN_NOT_FOUND)
        return true;
    buffer_release(text);
    return error_set(error, "not text");
}

/* A bare name may be of any package, for all that the profile says. */
static bool check_package(struct span wanted, const char *path, struct buffer *text,
                          struct error *error) {
    if (!jvm_is_by_package(wanted) || span_find(wanted, '/') == SPAN_NOT_FOUND ||
        span_is(wanted, path) || jvm_is_in_package(wanted, span_of(path), buffer_span(text)))
        return true;
    buffer_release(text);
    return error_set(error, "of another package");
}

static bool try_path(struct source_file *file, const char *path, const char *wanted) {
    struct error error;
    if (!read_text(path, &file->text, &error) ||
        !check_package(span_of(wanted), path, &file->text, &error)) {
        VECTOR_PUSH(file->places, string_format("%s (%s)", path, error.text));
        return false;
    }
    file->path = string_copy(path);
    split_lines(file);
    return true;
}

/* Node and browsers record file: URLs, and Windows its own separator. */
static char *local_path(struct span recorded) {
    struct buffer path = {0};
    const bool is_url = span_take_prefix(&recorded, "file://");
    while (recorded.length) {
        struct span digits = span_head(span_from(recorded, 1), 2);
        uint64_t byte = (unsigned char)recorded.data[0];
        const bool is_escape = is_url && byte == '%' && digits.length == 2 &&
                               span_take_unsigned(&digits, 16, &byte) && !digits.length;
        const char plain = recorded.data[0] == '\\' ? '/' : recorded.data[0];
        buffer_add_byte(&path, is_escape ? (char)byte : plain);
        recorded = span_from(recorded, is_escape ? 3 : 1);
    }
    return buffer_detach(&path);
}

static root_vector list_roots(const struct sources *sources, struct span path) {
    root_vector roots = {0};
    for (size_t i = 0; sources->folders && i < sources->folders->count; i++)
        VECTOR_PUSH(roots, (struct root){string_copy(sources->folders->items[i]), false});
    VECTOR_PUSH(roots, (struct root){string_copy("."), false});
    if (!span_ends_with(path, ".go") && !span_ends_with(path, ".s"))
        return roots;
    char *library = go_library_folder();
    if (library)
        VECTOR_PUSH(roots, (struct root){library, false});
    char *cache = span_find(path, '@') != SPAN_NOT_FOUND ? go_module_cache() : NULL;
    if (cache)
        VECTOR_PUSH(roots, (struct root){cache, true});
    return roots;
}

static bool try_suffix(struct source_file *file, const struct root *root, struct span suffix,
                       const char *wanted) {
    struct buffer path = {0};
    if (strcmp(root->folder, ".") != 0)
        buffer_add_text(&path, root->folder);
    if (!span_ends_with(buffer_span(&path), "/"))
        buffer_separate(&path, "/");
    if (root->is_module_cache)
        go_add_cached_name(&path, suffix);
    else
        buffer_add(&path, suffix);
    const char *text = buffer_text(&path);
    const bool found =
        strcmp(text, wanted) != 0 && access(text, F_OK) == 0 && try_path(file, text, wanted);
    buffer_release(&path);
    return found;
}

static const char *describe(const struct root *root) {
    return strcmp(root->folder, ".") == 0 ? "the current folder" : root->folder;
}

/* True if the search is over: it is better to show no text than that of the wrong module. */
static bool search_project(struct jvm_project *project, const struct root *root,
                           struct source_file *file, const char *path) {
    string_vector found = jvm_project_find(project, root->folder, span_of(path));
    const size_t count = found.count;
    if (count == 1)
        try_path(file, found.items[0], path);
    for (size_t i = 0; count > 1 && i < count; i++)
        VECTOR_PUSH(file->places,
                    string_format("%s (one of %zu that differ)", found.items[i], count));
    if (!count)
        VECTOR_PUSH(
            file->places,
            string_format("that package anywhere under %s%s", describe(root),
                          project->is_too_large ? ", which is too large to search whole" : ""));
    string_vector_release(&found);
    return count > 0;
}

static bool search_endings(struct source_file *file, const struct root *roots, size_t count,
                           const char *path) {
    for (struct span suffix = span_of(path); suffix.length; span_take_until(&suffix, '/'))
        for (size_t i = 0; i < count && suffix.data[0] != '/'; i++)
            if (try_suffix(file, &roots[i], suffix, path))
                return true;
    return false;
}

/* A package is checked, so the first folder that has it wins, however short the ending. */
static void search_by_package(struct sources *sources, const root_vector *roots,
                              struct source_file *file, const char *path) {
    for (size_t i = 0; i < roots->count; i++) {
        if (i == sources->projects.count)
            VECTOR_PUSH(sources->projects, (struct jvm_project){0});
        if (search_endings(file, &roots->items[i], 1, path) ||
            search_project(&sources->projects.items[i], &roots->items[i], file, path))
            return;
    }
}

static void search_roots(struct sources *sources, struct source_file *file, const char *path) {
    root_vector roots = list_roots(sources, span_of(path));
    if (jvm_is_by_package(span_of(path)))
        search_by_package(sources, &roots, file, path);
    else
        search_endings(file, roots.items, roots.count, path);
    for (size_t i = 0; i < roots.count; i++) {
        VECTOR_PUSH(file->places,
                    string_format("each ending of that path under %s", describe(&roots.items[i])));
        free(roots.items[i].folder);
    }
    VECTOR_RELEASE(roots);
}

const struct source_file *sources_find(struct sources *sources, struct span recorded_path) {
    const uint32_t id = intern(&sources->recorded_paths, recorded_path.data, recorded_path.length);
    if (id == sources->files.count)
        VECTOR_PUSH(sources->files, allocate_zeroed(1, sizeof(struct source_file)));
    struct source_file *file = sources->files.items[id];
    if (file->path || file->places.count)
        return file;
    char *path = local_path(span_head(recorded_path, PATH_MAX));
    if (!try_path(file, path, path))
        search_roots(sources, file, path);
    /* A search that was cancelled has no outcome, and is made again. */
    if (!file->path && task_is_cancelled())
        string_vector_release(&file->places);
    free(path);
    return file;
}

static const struct source_file *find_for_listing(void *sources, struct span recorded_path) {
    return sources_find(sources, recorded_path);
}

struct source_finder sources_finder(struct sources *sources) {
    return (struct source_finder){find_for_listing, sources};
}

struct listing sources_list(struct sources *sources, const struct analysis *analysis,
                            uint32_t group, uint32_t row) {
    struct listing listing;
    listings_fill(analysis, group, &row, 1, sources_finder(sources), &listing);
    return listing;
}

void sources_release(struct sources *sources) {
    for (size_t i = 0; i < sources->files.count; i++) {
        struct source_file *file = sources->files.items[i];
        free(file->path);
        buffer_release(&file->text);
        VECTOR_RELEASE(file->lines);
        string_vector_release(&file->places);
        free(file);
    }
    VECTOR_RELEASE(sources->files);
    for (size_t i = 0; i < sources->projects.count; i++)
        jvm_project_release(&sources->projects.items[i]);
    VECTOR_RELEASE(sources->projects);
    intern_release(&sources->recorded_paths);
    *sources = (struct sources){.folders = sources->folders};
}
