#include "workspace/source/jvm_project.h"

#include "base/pool.h"
#include "base/system/regular_file.h"
#include "workspace/source/jvm_text.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

enum { MOST_ENTRIES = 300000, MOST_READS = 2000, LARGEST_BYTES = 4 << 20 };

static bool is_source(struct span path) {
    return span_ends_with(path, ".java") || span_ends_with(path, ".kt") ||
           span_ends_with(path, ".scala") || span_ends_with(path, ".groovy");
}

static struct span folder_of(struct span path) {
    const size_t length = path.length - span_basename(path).length;
    return span_head(path, length ? length - 1 : 0);
}

static struct span stem_of(struct span path) {
    struct span name = span_basename(path);
    return span_take_until(&name, '.');
}

/* Whether `ending` is the last whole names of `path`. */
static bool path_ends_with(struct span path, struct span ending) {
    if (ending.length > path.length)
        return false;
    const size_t start = path.length - ending.length;
    return span_equals(span_from(path, start), ending) && (!start || path.data[start - 1] == '/');
}

bool jvm_is_by_package(struct span recorded) {
    return is_source(recorded) && !span_starts_with(recorded, "/") &&
           !span_starts_with(recorded, ".") && !span_starts_with(recorded, "src/") &&
           span_find_text(recorded, "/src/") == SPAN_NOT_FOUND &&
           span_find(recorded, ':') == SPAN_NOT_FOUND;
}

bool jvm_is_in_package(struct span recorded, struct span path, struct span text) {
    struct buffer declared = {0};
    jvm_add_package(&declared, text);
    const struct span package = buffer_span(&declared);
    const bool fits = span_equals(folder_of(recorded), package) ||
                      (!package.length && path_ends_with(path, recorded));
    buffer_release(&declared);
    return fits;
}

static bool is_folder(DIR *parent, const struct dirent *entry) {
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN &&
            fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISDIR(status.st_mode));
}

/* Breadth first, so that a limit spares what is nearest the root. */
static void list_sources(struct jvm_project *project, const char *root) {
    string_vector prefixes = {0};
    VECTOR_PUSH(prefixes,
                strcmp(root, ".") == 0
                    ? string_copy("")
                    : string_format("%s%s", root, span_ends_with(span_of(root), "/") ? "" : "/"));
    size_t entries = 0;
    for (size_t i = 0; i < prefixes.count && entries < MOST_ENTRIES && !task_is_cancelled(); i++) {
        const char *prefix = prefixes.items[i];
        DIR *folder = opendir(*prefix ? prefix : ".");
        if (!folder)
            continue;
        for (const struct dirent *entry; entries < MOST_ENTRIES && (entry = readdir(folder));
             entries++) {
            if (entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0)
                continue;
            if (is_folder(folder, entry))
                VECTOR_PUSH(prefixes, string_format("%s%s/", prefix, entry->d_name));
            else if (is_source(span_of(entry->d_name)))
                VECTOR_PUSH(project->paths, string_format("%s%s", prefix, entry->d_name));
        }
        closedir(folder);
    }
    string_vector_release(&prefixes);
    project->is_too_large = entries == MOST_ENTRIES;
}

/* Kotlin puts the functions of cart.kt in a class CartKt. */
static bool is_facade(struct span class, struct span path) {
    const struct span stem = stem_of(path);
    return span_ends_with(path, ".kt") && span_ends_with(class, "Kt") && stem.length &&
           stem.length + 2 == class.length &&
           toupper((unsigned char)stem.data[0]) == (unsigned char)class.data[0] &&
           span_equals(span_from(stem, 1), span_from(span_head(class, stem.length), 1));
}

static bool is_aside(struct span below_root, struct span package) {
    static const char *const names[] = {"test", "tests", "build", "target", "out", "bin"};
    struct span folders = folder_of(below_root);
    if (path_ends_with(folders, package))
        folders.length -= package.length;
    while (folders.length) {
        const struct span name = span_take_until(&folders, '/');
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (span_is(name, names[i]))
                return true;
    }
    return false;
}

/* Kotlin's layout leaves out the folders that all of a module's packages share. */
static bool may_hold_package(struct span below_root, struct span package) {
    const struct span parent = span_basename(folder_of(below_root));
    return !package.length || !parent.length || span_equals(parent, span_basename(package)) ||
           span_is(parent, "kotlin") || span_is(parent, "scala");
}

struct search {
    struct span recorded;
    size_t root_length, reads;
    unsigned best_rank;
    string_vector best;
    struct buffer best_text;
};

enum { RANK_MAIN = 1, RANK_NAMED = 2, RANK_DECLARES = 4 };

static void consider(struct search *search, const char *file, bool is_named) {
    const struct span path = span_of(file);
    const struct span class = stem_of(search->recorded);
    struct buffer text = {0};
    struct error ignored;
    unsigned rank = 0;
    if (search->reads++ < MOST_READS && regular_file_read(file, LARGEST_BYTES, &text, &ignored) &&
        jvm_is_in_package(search->recorded, path, buffer_span(&text))) {
        rank |= is_named ? RANK_NAMED : 0;
        rank |=
            is_facade(class, path) || jvm_declares(buffer_span(&text), class) ? RANK_DECLARES : 0;
    }
    if (rank && !is_aside(span_from(path, search->root_length), folder_of(search->recorded)))
        rank |= RANK_MAIN;
    if (rank > search->best_rank) {
        string_vector_release(&search->best);
        search->best = (string_vector){0};
        VECTOR_PUSH(search->best, string_copy(file));
        buffer_clear(&search->best_text);
        buffer_add(&search->best_text, buffer_span(&text));
        search->best_rank = rank;
    } else if (rank && rank == search->best_rank &&
               !span_equals(buffer_span(&text), buffer_span(&search->best_text))) {
        VECTOR_PUSH(search->best, string_copy(file));
    }
    buffer_release(&text);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

string_vector jvm_project_find(struct jvm_project *project, const char *folder,
                               struct span recorded) {
    if (!project->is_listed) {
        jvm_project_release(project);
        list_sources(project, folder);
        VECTOR_SORT(project->paths, compare_paths);
        project->is_listed = !task_is_cancelled();
    }
    if (!project->is_listed)
        return (string_vector){0};
    struct search search = {.recorded = recorded,
                            .root_length = strcmp(folder, ".") == 0 ? 0 : strlen(folder)};
    const struct span class = stem_of(recorded);
    for (size_t i = 0; i < project->paths.count; i++) {
        const struct span path = span_of(project->paths.items[i]);
        if (span_equals(stem_of(path), class) || is_facade(class, path))
            consider(&search, path.data, true);
    }
    /* A file may hold classes that it is not named after. */
    const bool is_settled = search.best_rank >= RANK_DECLARES;
    for (size_t i = 0; !is_settled && i < project->paths.count; i++)
        if (may_hold_package(span_from(span_of(project->paths.items[i]), search.root_length),
                             folder_of(recorded)))
            consider(&search, project->paths.items[i], false);
    buffer_release(&search.best_text);
    return search.best;
}

void jvm_project_release(struct jvm_project *project) {
    string_vector_release(&project->paths);
    *project = (struct jvm_project){0};
}
