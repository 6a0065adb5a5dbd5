#include "workspace/source/sources.h"

#include "base/pool.h"
#include "base/system/regular_file.h"
#include "query/source/syntax.h"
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
    file->changed_ns = regular_file_changed_ns(path);
    file->syntax = syntax_classify(span_of(path), buffer_span(&file->text));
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

static root_vector given_roots(const string_vector *folders) {
    root_vector roots = {0};
    for (size_t i = 0; i < folders->count; i++)
        VECTOR_PUSH(roots, (struct root){string_copy(folders->items[i]), false});
    return roots;
}

static root_vector all_roots(const struct sources *sources, struct span path) {
    root_vector roots = given_roots(&sources->folders->shared);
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
    if (found)
        file->short_path = span_copy(suffix);
    buffer_release(&path);
    return found;
}

static const char *describe(const struct root *root) {
    return strcmp(root->folder, ".") == 0 ? "the current folder" : root->folder;
}

static struct jvm_project *project_at(struct sources *sources, const char *folder) {
    for (size_t i = 0; i < sources->listed.count; i++)
        if (strcmp(sources->listed.items[i].folder, folder) == 0)
            return &sources->listed.items[i].project;
    VECTOR_PUSH(sources->listed, (struct listed_folder){.folder = string_copy(folder)});
    return &VECTOR_LAST(sources->listed).project;
}

/* True if the search is over: it is better to show no text than that of the wrong module. */
static bool search_project(struct jvm_project *project, const struct root *root,
                           struct source_file *file, const char *path) {
    string_vector found = jvm_project_find(project, root->folder, span_of(path));
    const size_t count = found.count;
    if (count == 1 && try_path(file, found.items[0], path)) {
        struct span below = span_of(file->path);
        if (strcmp(root->folder, ".") != 0 && span_take_prefix(&below, root->folder))
            span_take_prefix(&below, "/");
        file->short_path = span_copy(below);
    }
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

struct search {
    struct sources *sources;
    struct source_file *file;
    const char *path;
    bool needs_folder; /* an ending that is only the file's name will not do */
};

static bool search_endings(const struct search *search, const struct root *roots, size_t count) {
    for (struct span suffix = span_of(search->path); suffix.length; span_take_until(&suffix, '/')) {
        if (search->needs_folder && span_find(suffix, '/') == SPAN_NOT_FOUND)
            break;
        for (size_t i = 0; i < count && suffix.data[0] != '/'; i++)
            if (try_suffix(search->file, &roots[i], suffix, search->path))
                return true;
    }
    return false;
}

/* A package is checked, so the first folder that has it wins, however short the ending. */
static bool search_by_package(const struct search *search, const root_vector *roots) {
    for (const struct root *root = roots->items; root < roots->items + roots->count; root++)
        if (search_endings(search, root, 1) ||
            search_project(project_at(search->sources, root->folder), root, search->file,
                           search->path))
            return true;
    return false;
}

/* Releases the roots. True if the search is over. */
static bool search_roots(const struct search *search, root_vector roots) {
    const bool is_over = roots.count && (jvm_is_by_package(span_of(search->path))
                                             ? search_by_package(search, &roots)
                                             : search_endings(search, roots.items, roots.count));
    for (size_t i = 0; i < roots.count; i++) {
        VECTOR_PUSH(search->file->places,
                    string_format("each ending of that path under %s", describe(&roots.items[i])));
        free(roots.items[i].folder);
    }
    VECTOR_RELEASE(roots);
    return is_over;
}

/* A library's sort.go or __init__.py is not the project's file of that name. */
static void search_everywhere(struct search *search, const string_vector *of_side, bool is_own) {
    struct source_file *file = search->file;
    search->needs_folder = !is_own;
    if (search_roots(search, given_roots(of_side))) {
        file->is_of_side = true;
        return;
    }
    if (regular_file_exists(search->path) &&
        search_roots(search, given_roots(&search->sources->folders->shared)))
        return;
    search->needs_folder = false;
    if (!try_path(file, search->path, search->path))
        search_roots(search, all_roots(search->sources, span_of(search->path)));
}

/* How much of an absolute path is the folder of its repository, or else the current one; else all
 * but the file's name. */
static size_t root_length(struct span path) {
    for (size_t end = path.length; end-- > 1;) {
        if (path.data[end] != '/')
            continue;
        char *mark = string_format("%.*s/.git", (int)end, path.data);
        const bool is_repository = access(mark, F_OK) == 0;
        free(mark);
        if (is_repository)
            return end + 1;
    }
    char current[PATH_MAX];
    if (getcwd(current, sizeof current) && span_starts_with(path, current) &&
        path.data[strlen(current)] == '/')
        return strlen(current) + 1;
    return path.length - span_basename(path).length;
}

static char *shorten(struct span path, bool exists) {
    if (exists && span_starts_with(path, "/"))
        return span_copy(span_from(path, root_length(path)));
    span_take_prefix(&path, "./");
    return span_copy(source_path_is_portable(path) ? path : span_basename(path));
}

static const struct source_file *find_file(void *context, struct source_request request) {
    struct sources *sources = context;
    const enum side side = sources->is_swapped ? SIDE_NEW - request.side : request.side;
    const string_vector *of_side = &sources->folders->sides[side];
    char *path = local_path(span_head(request.recorded_path, PATH_MAX));
    char *key = string_format("%d %d %s", of_side->count ? (int)side : -1, request.is_own, path);
    const uint32_t id = intern(&sources->requests, key, strlen(key));
    free(key);
    if (id == sources->files.count)
        VECTOR_PUSH(sources->files, allocate_zeroed(1, sizeof(struct source_file)));
    struct source_file *file = sources->files.items[id];
    if (!file->path && !file->places.count) {
        free(file->short_path);
        file->short_path = NULL;
        search_everywhere(&(struct search){sources, file, .path = path}, of_side, request.is_own);
        if (!file->short_path)
            file->short_path = shorten(span_of(path), file->path != NULL);
        /* A search that was cancelled has no outcome, and is made again. */
        if (!file->path && task_is_cancelled())
            string_vector_release(&file->places);
    }
    free(path);
    return file;
}

struct source_finder sources_finder(struct sources *sources) {
    return (struct source_finder){find_file, sources};
}

struct listing sources_list(struct sources *sources, const struct analysis *analysis,
                            uint32_t group, uint32_t row) {
    struct listing listing;
    listings_fill(analysis, group, &row, 1, sources_finder(sources), NULL, &listing);
    return listing;
}

culprit_lines_vector sources_culprit_lines(const struct source_folders *folders, bool is_swapped,
                                           const struct comparison *comparison,
                                           const culprit_vector *culprits) {
    struct sources sources = {.folders = folders, .is_swapped = is_swapped};
    const culprit_lines_vector lines =
        culprit_lines_find(comparison, culprits, sources_finder(&sources));
    sources_release(&sources);
    return lines;
}

void sources_release(struct sources *sources) {
    for (size_t i = 0; i < sources->files.count; i++) {
        struct source_file *file = sources->files.items[i];
        free(file->path);
        free(file->short_path);
        buffer_release(&file->text);
        free(file->syntax);
        VECTOR_RELEASE(file->lines);
        string_vector_release(&file->places);
        free(file);
    }
    VECTOR_RELEASE(sources->files);
    for (size_t i = 0; i < sources->listed.count; i++) {
        free(sources->listed.items[i].folder);
        jvm_project_release(&sources->listed.items[i].project);
    }
    VECTOR_RELEASE(sources->listed);
    intern_release(&sources->requests);
    *sources = (struct sources){.folders = sources->folders, .is_swapped = sources->is_swapped};
}

void source_folders_release(struct source_folders *folders) {
    string_vector_release(&folders->shared);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        string_vector_release(&folders->sides[side]);
}
