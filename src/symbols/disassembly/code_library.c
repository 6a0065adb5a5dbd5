#include "symbols/disassembly/code_library.h"

#include "base/system/regular_file.h"
#include "base/timestamp.h"

/* In 2001. Earlier times count from a boot. */
#define EARLIEST_DATE_NS INT64_C(1000000000000000000)

struct code_library {
    struct search search;
    const string_vector *binaries;
    struct intern_table searched;
    VECTOR(struct found_code) found; /* by id of what was searched for */
    VECTOR(struct machine_code *) files;
};

struct code_library *code_library_new(const string_vector *folders, const string_vector *binaries) {
    struct code_library *library = allocate(1, sizeof *library);
    *library = (struct code_library){.search = {.builder = builder_new(), .folders = folders},
                                     .binaries = binaries};
    return library;
}

void code_library_free(struct code_library *library) {
    if (!library)
        return;
    for (size_t i = 0; i < library->files.count; i++)
        machine_code_free(library->files.items[i]);
    VECTOR_RELEASE(library->files);
    VECTOR_RELEASE(library->found);
    intern_release(&library->searched);
    builder_free(library->search.builder);
    free(library);
}

const char *code_library_text(const struct code_library *library, uint32_t string) {
    return profile_text(builder_profile(library->search.builder), string);
}

const char *code_library_keep(struct code_library *library, struct span text) {
    return code_library_text(library, builder_add_string(library->search.builder, text));
}

static bool is_program_path(struct span path) {
    const struct span name = span_basename(path);
    return name.length && !span_starts_with(name, "[") && !span_starts_with(path, "//") &&
           !span_ends_with(name, ".so") && !span_ends_with(name, ".map") &&
           span_find_text(name, ".so.") == SPAN_NOT_FOUND;
}

static struct elf_file *open_given(struct code_library *library, const struct mapping *mapping) {
    const struct profile *profile = builder_profile(library->search.builder);
    const struct span path = mapping_path(profile, mapping);
    struct elf_file *chosen = NULL;
    int best = 0;
    for (size_t i = 0; i < library->binaries->count; i++) {
        struct elf_file *file = search_open_given(&library->search, library->binaries->items[i]);
        const int score =
            !file                                                                     ? 0
            : elf_file_has_build_id(file, profile_string(profile, mapping->build_id)) ? 3
            : span_equals(span_basename(span_of(file->path)), span_basename(path))
                ? 2
                : is_program_path(span_of(file->path)) && (!path.length || is_program_path(path));
        elf_file_close(score > best ? chosen : file);
        chosen = score > best ? file : chosen;
        best = MAX(best, score);
    }
    if (!chosen || search_accepts(&library->search, chosen, mapping))
        return chosen;
    elf_file_close(chosen);
    return NULL;
}

static int64_t find_recording_end(const struct profile *profile) {
    const struct metadata *meta = &profile->meta;
    int64_t end_ns = 0;
    if (meta->start_ns < EARLIEST_DATE_NS || meta->duration_ns < 0 ||
        __builtin_add_overflow(meta->start_ns, meta->duration_ns, &end_ns) ||
        __builtin_add_overflow(end_ns, NANOSECONDS_PER_SECOND, &end_ns))
        return regular_file_changed_ns(profile_text(profile, meta->name));
    return end_ns;
}

/* `notes` is how many there were before the search. */
static void explain_lack(const struct code_library *library, const struct mapping *mapping,
                         size_t notes, struct error *error) {
    const struct profile *own = builder_profile(library->search.builder);
    const char *path = profile_text(own, mapping->path);
    if (own->notes.count > notes) {
        const char *refusal = profile_text(own, own->notes.items[notes].text);
        error_format(error, "%s%s", refusal,
                     strstr(refusal, "--binary") || !library->search.has_api
                         ? ""
                         : "; --binary FILE names the build that was profiled");
    } else if (!*path) {
        error_format(error, "the profile does not say which binary this is in; --binary FILE "
                            "names it");
    } else if (regular_file_exists(path)) {
        error_format(error,
                     "nothing shows that %s is the file that was profiled; if it is, name "
                     "it with --binary",
                     path);
    } else {
        error_format(error,
                     "%s was not found; name it with --binary FILE, or its folder with "
                     "--symbols DIR",
                     path);
    }
}

/* Takes over the ELF file. One build is one file, by whatever path it is reached. */
static struct machine_code *add_file(struct code_library *library, struct elf_file *elf,
                                     struct error *error) {
    for (size_t i = 0; i < library->files.count; i++) {
        const struct elf_file *known = library->files.items[i]->elf;
        if (strcmp(known->path, elf->path) == 0 ||
            elf_file_has_build_id(known, span_of(elf->build_id))) {
            elf_file_close(elf);
            return library->files.items[i];
        }
    }
    struct machine_code *file = machine_code_new(&library->search, elf, error);
    if (file)
        VECTOR_PUSH(library->files, file);
    return file;
}

struct found_code code_library_find(struct code_library *library, const struct profile *profile,
                                    const struct mapping *mapping) {
    struct builder *builder = library->search.builder;
    struct mapping own = *mapping;
    own.path = builder_add_string(builder, profile_string(profile, mapping->path));
    own.build_id = builder_add_string(builder, profile_string(profile, mapping->build_id));
    own.symbols_path = builder_add_string(builder, profile_string(profile, mapping->symbols_path));
    library->search.recorded_ns = find_recording_end(profile);
    /* Without a build id, a path may have held another build for each profile. */
    const int64_t key[] = {own.path, own.build_id, own.build_id ? 0 : library->search.recorded_ns};
    const uint32_t id = intern(&library->searched, key, sizeof key);
    if (id < library->found.count)
        return library->found.items[id];

    builder_metadata(builder)->is_perf_recording = profile->meta.is_perf_recording;
    builder_metadata(builder)->kernel_release =
        builder_add_string(builder, profile_string(profile, profile->meta.kernel_release));
    const size_t notes = builder_profile(builder)->notes.count;
    struct elf_file *elf = open_given(library, &own);
    if (!elf)
        elf = search_binary(&library->search, &own);
    struct error error;
    if (!elf)
        explain_lack(library, &own, notes, &error);
    struct machine_code *file = elf ? add_file(library, elf, &error) : NULL;
    VECTOR_PUSH(
        library->found,
        (struct found_code){file, file ? NULL : code_library_keep(library, span_of(error.text))});
    return VECTOR_LAST(library->found);
}
