#include "symbols/search.h"

#include "base/regular_file.h"

#include <ctype.h>

#define SYSTEM_FOLDER "/usr/lib/debug"
#define DELETED_MARK " (deleted)"

/* What a file must be. With neither, any will do. */
struct identity {
    struct span build_id;
    const uint32_t *checksum;
};

static struct elf_file *open_file(struct search *search, const char *path, struct error *error) {
    if (!search->has_api && !elfutils_load(&search->api, error)) {
        builder_note(search->builder, NOTE_WARNING, "cannot name addresses: %s", error->text);
        return NULL;
    }
    search->has_api = true;
    return elf_file_open(&search->api, path, error);
}

static bool check_identity(const struct elf_file *file, struct identity wanted,
                           struct error *error) {
    if (wanted.build_id.length)
        return elf_file_has_build_id(file, wanted.build_id) ||
               error_set(error, "refused %s: its build id is %s, not %.*s, so it is another build",
                         file->path, *file->build_id ? file->build_id : "missing",
                         SPAN_QUOTE(wanted.build_id));
    return !wanted.checksum || elf_file_checksum(file) == *wanted.checksum ||
           error_set(error, "refused %s: its checksum is not the one in the debug link",
                     file->path);
}

/* Releases `paths`. A refusal is worth a warning only if nothing else fits. */
static struct elf_file *open_first(struct search *search, string_vector *paths,
                                   struct identity wanted) {
    struct elf_file *file = NULL;
    struct error refusal = {""};
    for (size_t i = 0; !file && i < paths->count; i++) {
        struct error error;
        if (regular_file_exists(paths->items[i]))
            file = open_file(search, paths->items[i], &error);
        if (file && !check_identity(file, wanted, &error)) {
            refusal = *refusal.text ? refusal : error;
            elf_file_close(file);
            file = NULL;
        }
    }
    if (!file && *refusal.text)
        builder_note(search->builder, NOTE_WARNING, "%s", refusal.text);
    string_vector_release(paths);
    return file;
}

static void add_in_folders(const struct search *search, string_vector *paths, struct span name,
                           const char *suffix) {
    for (size_t i = 0; name.length && i < search->folders->count; i++)
        VECTOR_PUSH(*paths, string_format("%s/%.*s%s", search->folders->items[i], (int)name.length,
                                          name.data, suffix));
}

static void add_by_build_id(const struct search *search, string_vector *paths, struct span id,
                            const char *suffix) {
    struct buffer name = {0};
    buffer_add_text(&name, ".build-id/");
    size_t digits = 0;
    for (; digits < id.length && isxdigit((unsigned char)id.data[digits]); digits++)
        buffer_printf(&name, "%s%c", digits == 2 ? "/" : "",
                      tolower((unsigned char)id.data[digits]));
    if (digits > 2 && digits == id.length) {
        add_in_folders(search, paths, buffer_span(&name), suffix);
        VECTOR_PUSH(*paths, string_format(SYSTEM_FOLDER "/%s%s", buffer_text(&name), suffix));
    }
    buffer_release(&name);
}

struct span mapping_path(const struct profile *profile, const struct mapping *mapping) {
    struct span path = profile_string(profile, mapping->path);
    path.length -= span_ends_with(path, DELETED_MARK) ? strlen(DELETED_MARK) : 0;
    return path;
}

struct elf_file *search_open_given(struct search *search, const char *path) {
    struct error error;
    struct elf_file *file = open_file(search, path, &error);
    if (file && file->segments.count)
        return file;
    if (search->has_api)
        builder_note(search->builder, NOTE_WARNING, "--binary %s: %s", path,
                     file ? "not a program or a shared library" : error.text);
    elf_file_close(file);
    return NULL;
}

bool search_accepts(struct search *search, const struct elf_file *file,
                    const struct mapping *mapping) {
    struct error error;
    const struct identity wanted = {builder_string(search->builder, mapping->build_id), NULL};
    const bool fits = check_identity(file, wanted, &error);
    if (!fits)
        builder_note(search->builder, NOTE_WARNING, "%s", error.text);
    return fits;
}

/* Whether the file now at a mapping's path can be told from another of that name. Every machine has
 * its own system libraries, and perf script gives nothing to tell them apart by. */
static bool can_trust_path(const struct profile *profile, const struct mapping *mapping) {
    static const char *const system_folders[] = {"/bin/",       "/lib/",     "/lib64/",
                                                 "/sbin/",      "/usr/bin/", "/usr/lib/",
                                                 "/usr/lib64/", "/usr/sbin/"};
    const struct span path = profile_string(profile, mapping->path);
    if (mapping->build_id)
        return true;
    for (size_t i = 0; !mapping->limit && i < COUNT_OF(system_folders); i++)
        if (span_starts_with(path, system_folders[i]))
            return false;
    return !span_ends_with(path, DELETED_MARK);
}

struct elf_file *search_binary(struct search *search, const struct mapping *mapping) {
    const struct span path = mapping_path(builder_profile(search->builder), mapping);
    const struct span build_id = builder_string(search->builder, mapping->build_id);
    string_vector paths = {0};
    add_in_folders(search, &paths, span_from(path, span_starts_with(path, "/")), "");
    add_in_folders(search, &paths, span_basename(path), "");
    char *own_path = span_copy(path);
    const bool is_trusted =
        path.length && can_trust_path(builder_profile(search->builder), mapping);
    const bool is_newer = is_trusted && !build_id.length && search->recorded_ns &&
                          regular_file_changed_ns(own_path) > search->recorded_ns;
    if (is_trusted && !is_newer)
        VECTOR_PUSH(paths, string_copy(own_path));
    add_by_build_id(search, &paths, build_id, "");
    add_by_build_id(search, &paths, build_id, ".debug");
    add_in_folders(search, &paths, span_basename(path), ".debug");
    struct elf_file *file = open_first(search, &paths, (struct identity){build_id, NULL});
    if (!file && is_newer && !span_ends_with(path, ".map"))
        builder_note(search->builder, NOTE_WARNING, REFUSED_AS_NEWER, own_path);
    free(own_path);
    return file;
}

/* With symbolic links followed, and without its last slash. The caller frees it. */
static char *folder_of(const struct elf_file *file) {
    char *real = realpath(file->path, NULL);
    if (!real)
        return string_copy(".");
    real[span_find_last(span_of(real), '/')] = '\0';
    return real;
}

struct elf_file *search_debug_file(struct search *search, const struct elf_file *binary) {
    GElf_Word checksum = 0;
    const char *link = search->api.dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    const struct span build_id = span_of(binary->build_id);
    string_vector paths = {0};
    add_by_build_id(search, &paths, build_id, ".debug");
    if (link) {
        char *folder = folder_of(binary);
        add_in_folders(search, &paths, span_of(link), "");
        VECTOR_PUSH(paths, string_format("%s/.debug/%s", folder, link));
        VECTOR_PUSH(paths, string_format(SYSTEM_FOLDER "%s/%s", folder, link));
        /* Last, as the link may hold the binary's own name. */
        VECTOR_PUSH(paths, string_format("%s/%s", folder, link));
        free(folder);
    }
    if (build_id.length)
        add_in_folders(search, &paths, span_basename(span_of(binary->path)), ".debug");
    return open_first(search, &paths, (struct identity){build_id, &checksum});
}

struct elf_file *search_supplement(struct search *search, const struct elf_file *debug,
                                   const char *name, const char *build_id) {
    char *folder = folder_of(debug);
    string_vector paths = {0};
    add_by_build_id(search, &paths, span_of(build_id), ".debug");
    VECTOR_PUSH(paths, name[0] == '/' ? string_copy(name) : string_format("%s/%s", folder, name));
    add_in_folders(search, &paths, span_basename(span_of(name)), "");
    free(folder);
    return open_first(search, &paths, (struct identity){span_of(build_id), NULL});
}
