#include "symbols/search.h"

#include "base/system/regular_file.h"
#include "symbols/go_table.h"
#include "symbols/host/machine.h"

#include <inttypes.h>

#define DELETED_MARK " (deleted)"

struct span mapping_path(const struct profile *profile, const struct mapping *mapping) {
    struct span path = profile_string(profile, mapping->path);
    path.length -= span_ends_with(path, DELETED_MARK) ? strlen(DELETED_MARK) : 0;
    return path;
}

struct elf_file *search_open_given(struct search *search, const char *path) {
    struct error error;
    struct elf_file *file = search_open(search, path, &error);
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
    const struct identity wanted = {.build_id = builder_string(search->builder, mapping->build_id)};
    const bool fits = identity_check(file, wanted, &error);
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
    if (mapping->build_id || mapping->inode)
        return true;
    for (size_t i = 0; !mapping->limit && i < COUNT_OF(system_folders); i++)
        if (span_starts_with(path, system_folders[i]))
            return false;
    return !span_ends_with(path, DELETED_MARK);
}

/* Without a build id, only its inode and its age tell a file from one that took its place. */
static void check_unchanged(struct attempt *attempt, const struct mapping *mapping,
                            const char *path) {
    const int64_t recorded_ns = attempt->search->recorded_ns;
    struct error error;
    if (mapping->build_id)
        return;
    if (recorded_ns && regular_file_changed_ns(attempt->file->path) > recorded_ns)
        error_format(&error, REFUSED_AS_NEWER, path);
    else if (!host_is_mapped_file(attempt->file->descriptor, mapping))
        error_format(
            &error,
            "refused %s: it is not the file that was recorded, and there is no build id to "
            "tell a copy from a changed build; --symbols / takes such files on trust",
            path);
    else
        return;
    attempt_refuse(attempt, &error);
}

/* A process that still runs leads to its container's files, and to its program even if removed. Its
 * id may be another's by now, so there must be something to check the file by. */
static void try_recorded_path(struct attempt *attempt, const struct mapping *mapping,
                              const char *path) {
    if (attempt_path(attempt, string_copy(path)))
        check_unchanged(attempt, mapping, path);
    if (attempt->file || !mapping->pid || !(mapping->build_id || mapping->inode))
        return;
    char *root = string_format("/proc/%" PRIu32 "/root", mapping->pid);
    if (attempt_path(attempt, string_format("%s%s", root, path)))
        check_unchanged(attempt, mapping, path);
    const struct error refusal = attempt->refusal;
    if (attempt_path(attempt, string_format("/proc/%" PRIu32 "/exe", mapping->pid)))
        check_unchanged(attempt, mapping, path);
    attempt->refusal = refusal;
    if (attempt->file)
        attempt->file->root = root;
    else
        free(root);
}

static void try_file(struct attempt *attempt, const struct mapping *mapping, struct span path) {
    char *home = span_copy(path);
    attempt_in_folders(attempt, span_from(path, span_starts_with(path, "/")), "");
    attempt_in_folders(attempt, span_basename(path), "");
    const bool is_given = attempt->file != NULL;
    if (!is_given && can_trust_path(builder_profile(attempt->search->builder), mapping))
        try_recorded_path(attempt, mapping, home);
    attempt_cache(attempt, "elf");
    if (attempt->file && !is_given && strcmp(attempt->file->path, home) != 0)
        attempt->file->home = string_copy(home);
    free(home);
    attempt_build_id(attempt, NULL, "");
    attempt_server(attempt, DEBUGINFOD_BINARY);
    attempt_build_id(attempt, NULL, ".debug");
    attempt_in_folders(attempt, span_basename(path), ".debug");
    attempt_cache(attempt, "debug");
    attempt_server(attempt, DEBUGINFOD_DEBUG_FILE);
}

static void try_vdso(struct attempt *attempt) {
    struct search *search = attempt->search;
    struct error error;
    attempt_cache(attempt, "vdso");
    if (attempt->file || !search_load_api(search, &error) ||
        (!attempt->wanted.build_id.length &&
         !host_runs_kernel(builder_profile(search->builder), SPAN(""))))
        return;
    attempt->file = elf_file_of_bytes(&search->api, "[vdso]", host_vdso(), &error);
    attempt_check(attempt);
    attempt->refusal.text[0] = '\0';
}

/* No server is asked, as the file has hundreds of megabytes and kallsyms has the names. Nor is
 * another build worth a warning: a machine keeps several. */
static struct elf_file *search_kernel(struct attempt *attempt) {
    static const char *const places[][2] = {{SYSTEM_FOLDER "/boot/vmlinux-", ""},
                                            {SYSTEM_FOLDER "/lib/modules/", "/vmlinux"},
                                            {"/lib/modules/", "/build/vmlinux"},
                                            {"/boot/vmlinux-", ""}};
    const struct profile *profile = builder_profile(attempt->search->builder);
    const char *release = profile_text(profile, profile->meta.kernel_release);
    char *own_id = host_kernel_build_id();
    if (!attempt->wanted.build_id.length && *release && host_runs_kernel(profile, SPAN("")))
        attempt->wanted.build_id = span_of(own_id);
    attempt->wanted.has_symbols = true;
    attempt_in_folders(attempt, SPAN("vmlinux"), "");
    attempt_in_folders(attempt, SPAN("vmlinux-"), release);
    attempt_conclude(attempt);
    attempt_build_id(attempt, NULL, ".debug");
    attempt_cache(attempt, "elf");
    for (size_t i = 0; attempt->wanted.build_id.length && i < COUNT_OF(places); i++)
        attempt_path(attempt, string_format("%s%s%s", places[i][0], release, places[i][1]));
    free(own_id);
    return attempt->file;
}

struct elf_file *search_binary(struct search *search, const struct mapping *mapping) {
    const struct profile *profile = builder_profile(search->builder);
    const struct span path = mapping_path(profile, mapping);
    struct attempt attempt = {search,
                              .wanted.build_id = profile_string(profile, mapping->build_id)};
    if (profile->meta.is_perf_recording && span_starts_with(path, KERNEL_PATH))
        return mapping->file_offset ? search_kernel(&attempt) : NULL;
    if (span_is(path, "[vdso]") && (profile->meta.is_perf_recording || mapping->build_id))
        try_vdso(&attempt);
    if (!attempt.file)
        try_file(&attempt, mapping, path);
    return attempt_conclude(&attempt);
}

/* Where the file was when it ran, with symbolic links followed and without the last slash. The
 * caller frees it. */
static char *folder_of(const struct elf_file *file) {
    char *real = file->home ? string_copy(file->home) : realpath(file->path, NULL);
    const size_t slash = real ? span_find_last(span_of(real), '/') : SPAN_NOT_FOUND;
    if (slash == SPAN_NOT_FOUND) {
        free(real);
        return string_copy(".");
    }
    real[slash] = '\0';
    return real;
}

static const char *root_of(const struct elf_file *file) {
    return file->root ? file->root : "";
}

struct elf_file *search_debug_file(struct search *search, const struct elf_file *binary) {
    GElf_Word checksum = 0;
    const char *link = binary->api->dwelf_elf_gnu_debuglink(binary->elf, &checksum);
    struct attempt attempt = {search, .wanted = {span_of(binary->build_id), &checksum, true}};
    attempt_build_id(&attempt, binary->root, ".debug");
    if (link) {
        char *folder = folder_of(binary);
        const char *root = root_of(binary);
        attempt_in_folders(&attempt, span_of(link), "");
        attempt_path(&attempt, string_format("%s%s/.debug/%s", root, folder, link));
        attempt_path(&attempt, string_format("%s" SYSTEM_FOLDER "%s/%s", root, folder, link));
        /* Last, as the link may hold the binary's own name. */
        attempt_path(&attempt, string_format("%s%s/%s", root, folder, link));
        free(folder);
    }
    if (*binary->build_id)
        attempt_in_folders(
            &attempt, span_basename(span_of(binary->home ? binary->home : binary->path)), ".debug");
    attempt_cache(&attempt, "debug");
    /* It may have been stripped since perf copied it. */
    if (!elf_file_section(binary, ".symtab").handle)
        attempt_cache(&attempt, "elf");
    if (!go_table_exists(binary))
        attempt_server(&attempt, DEBUGINFOD_DEBUG_FILE);
    return attempt_conclude(&attempt);
}

struct elf_file *search_supplement(struct search *search, const struct elf_file *debug,
                                   const char *name, const char *build_id) {
    struct attempt attempt = {search, .wanted.build_id = span_of(build_id)};
    char *folder = folder_of(debug);
    attempt_build_id(&attempt, debug->root, ".debug");
    attempt_path(&attempt, name[0] == '/' ? string_format("%s%s", root_of(debug), name)
                                          : string_format("%s%s/%s", root_of(debug), folder, name));
    attempt_in_folders(&attempt, span_basename(span_of(name)), "");
    attempt_server(&attempt, DEBUGINFOD_DEBUG_FILE);
    free(folder);
    return attempt_conclude(&attempt);
}

struct elf_file *search_package(struct search *search, const struct elf_file *binary) {
    struct attempt attempt = {.search = search};
    const char *path = binary->home ? binary->home : binary->path;
    attempt_in_folders(&attempt, span_basename(span_of(path)), ".dwp");
    attempt_path(&attempt, string_format("%s%s.dwp", root_of(binary), path));
    attempt_path(&attempt, string_format("%s" SYSTEM_FOLDER "%s.dwp", root_of(binary), path));
    return attempt.file;
}

string_vector search_split_paths(const struct search *search, const struct elf_file *skeletons,
                                 const char *folder, const char *name) {
    string_vector paths = {0};
    const char *root = root_of(skeletons);
    const char *last = span_basename(span_of(name)).data;
    char *beside = folder_of(skeletons);
    for (size_t i = 0; i < search->folders->count; i++) {
        VECTOR_PUSH(paths, string_format("%s/%s", search->folders->items[i], name));
        VECTOR_PUSH(paths, string_format("%s/%s", search->folders->items[i], last));
    }
    VECTOR_PUSH(paths, string_format("%s%s/%s", root, name[0] == '/' ? "" : folder, name));
    VECTOR_PUSH(paths, string_format("%s%s/%s", root, beside, name));
    VECTOR_PUSH(paths, string_format("%s%s/%s", root, beside, last));
    free(beside);
    return paths;
}
