#include "symbols/attempt.h"

#include "base/system/regular_file.h"
#include "symbols/host/machine.h"

#include <ctype.h>

bool search_load_api(struct search *search, struct error *error) {
    if (!search->has_api && !elfutils_load(&search->api, error)) {
        builder_note(search->builder, NOTE_WARNING, "cannot name addresses: %s", error->text);
        return false;
    }
    search->has_api = true;
    return true;
}

struct elf_file *search_open(struct search *search, const char *path, struct error *error) {
    return search_load_api(search, error) ? elf_file_open(&search->api, path, error) : NULL;
}

bool identity_check(const struct elf_file *file, struct identity wanted, struct error *error) {
    if (wanted.build_id.length)
        return elf_file_has_build_id(file, wanted.build_id) ||
               error_set(error, "refused %s: its build id is %s, not %.*s, so it is another build",
                         file->path, *file->build_id ? file->build_id : "missing",
                         SPAN_QUOTE(wanted.build_id));
    return !wanted.checksum || elf_file_checksum(file) == *wanted.checksum ||
           error_set(error, "refused %s: its checksum is not the one in the debug link",
                     file->path);
}

static void drop(struct attempt *attempt) {
    elf_file_close(attempt->file);
    attempt->file = NULL;
}

void attempt_refuse(struct attempt *attempt, const struct error *why) {
    if (!*attempt->refusal.text)
        attempt->refusal = *why;
    drop(attempt);
}

void attempt_check(struct attempt *attempt) {
    struct error error;
    if (!attempt->file)
        return;
    if (!identity_check(attempt->file, attempt->wanted, &error))
        attempt_refuse(attempt, &error);
    else if (attempt->wanted.has_symbols && !elf_file_section(attempt->file, ".symtab").handle &&
             !elf_file_section(attempt->file, ".debug_info").handle)
        drop(attempt);
}

bool attempt_path(struct attempt *attempt, char *path) {
    struct error error;
    const bool is_tried = path && !attempt->file && regular_file_exists(path);
    if (is_tried) {
        attempt->file = search_open(attempt->search, path, &error);
        attempt_check(attempt);
    }
    free(path);
    return is_tried && attempt->file;
}

void attempt_in_folders(struct attempt *attempt, struct span name, const char *suffix) {
    const string_vector *folders = attempt->search->folders;
    for (size_t i = 0; name.length && i < folders->count; i++)
        attempt_path(attempt, string_format("%s/%.*s%s", folders->items[i], (int)name.length,
                                            name.data, suffix));
}

/* ".build-id/ab/cdef", which the caller frees; NULL unless the id is one. */
static char *path_by_build_id(struct span id) {
    struct buffer name = {0};
    buffer_add_text(&name, ".build-id/");
    size_t digits = 0;
    for (; digits < id.length && isxdigit((unsigned char)id.data[digits]); digits++)
        buffer_printf(&name, "%s%c", digits == 2 ? "/" : "",
                      tolower((unsigned char)id.data[digits]));
    if (digits > 2 && digits == id.length)
        return buffer_detach(&name);
    buffer_release(&name);
    return NULL;
}

void attempt_build_id(struct attempt *attempt, const char *root, const char *suffix) {
    char *name = path_by_build_id(attempt->wanted.build_id);
    if (name) {
        attempt_in_folders(attempt, span_of(name), suffix);
        attempt_path(attempt, string_format(SYSTEM_FOLDER "/%s%s", name, suffix));
        attempt_path(attempt,
                     root ? string_format("%s" SYSTEM_FOLDER "/%s%s", root, name, suffix) : NULL);
    }
    free(name);
}

string_vector cache_paths(struct span build_id, const char *name) {
    string_vector paths = {0};
    char *cache = host_perf_cache();
    char *link = path_by_build_id(build_id);
    if (cache && link) {
        VECTOR_PUSH(paths, string_format("%s/%s/%s", cache, link, name));
        VECTOR_PUSH(paths, string_format("%s/%s", cache, link)); /* as old versions kept it */
    }
    free(link);
    free(cache);
    return paths;
}

/* A --symbols folder may be a cache too, as `perf archive` packs one. */
void attempt_cache(struct attempt *attempt, const char *name) {
    char *suffix = string_format("/%s", name);
    attempt_build_id(attempt, NULL, suffix);
    free(suffix);
    string_vector paths = cache_paths(attempt->wanted.build_id, name);
    for (size_t i = 0; i < paths.count; i++)
        attempt_path(attempt, paths.items[i]);
    VECTOR_RELEASE(paths);
}

void attempt_server(struct attempt *attempt, enum debuginfod_kind kind) {
    if (attempt->file || attempt->search->is_server_down)
        return;
    struct error error;
    char *build_id = span_copy(attempt->wanted.build_id);
    attempt_path(attempt, debuginfod_fetch(build_id, kind, &error));
    free(build_id);
    attempt->search->is_server_down = *error.text;
    if (*error.text)
        builder_note(attempt->search->builder, NOTE_WARNING,
                     "cannot ask the servers in DEBUGINFOD_URLS: %s", error.text);
}

struct elf_file *attempt_conclude(const struct attempt *attempt) {
    if (!attempt->file && *attempt->refusal.text)
        builder_note(attempt->search->builder, NOTE_WARNING, "%s", attempt->refusal.text);
    return attempt->file;
}
