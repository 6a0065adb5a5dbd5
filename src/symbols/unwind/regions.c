#include "symbols/unwind/regions.h"

#include "symbols/go_table.h"

struct key {
    struct mapping mapping;
    const struct machine *machine;
};

void regions_release(struct regions *regions) {
    for (size_t i = 0; i < regions->by_mapping.count; i++)
        free(regions->by_mapping.items[i]);
    for (size_t i = 0; i < regions->by_binary.count; i++)
        rule_book_free(regions->by_binary.items[i].book);
    VECTOR_RELEASE(regions->by_mapping);
    VECTOR_RELEASE(regions->by_binary);
    intern_release(&regions->mappings);
    intern_release(&regions->binaries);
}

const struct region *regions_find(const struct regions *regions, const struct mapping *mapping,
                                  const struct machine *machine) {
    const struct key key = {*mapping, machine};
    const uint32_t id = intern_find(&regions->mappings, &key, sizeof key);
    return id == INTERN_NONE ? NULL : regions->by_mapping.items[id];
}

bool is_generated_code(struct span path) {
    static const char *const prefixes[] = {"//", "/anon_hugepage", "/dev/zero", "/memfd:", "/SYSV"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(path, prefixes[i]))
            return true;
    return !span_starts_with(path, "/") || span_ends_with(path, ".map");
}

static bool is_library(struct span path) {
    const struct span name = span_basename(path);
    return span_ends_with(name, ".so") || span_find_text(name, ".so.") != SPAN_NOT_FOUND;
}

static bool is_named_alike(const struct elf_file *file, const struct profile *profile,
                           const struct mapping *mapping) {
    if (mapping->build_id)
        return elf_file_has_build_id(file, profile_string(profile, mapping->build_id));
    return span_equals(span_basename(span_of(file->path)),
                       span_basename(mapping_path(profile, mapping)));
}

/* The kernel's offsets are true, but a debug file has lost its own. */
static struct placement place(const struct elf_file *file, const struct mapping *mapping) {
    return file->is_hollow ? placement_find(file, mapping, NULL, 0)
                           : (struct placement){.bias = mapping->start - mapping->file_offset,
                                                .is_file_offset = true};
}

/* A copy of a program under another name, where the recording has no build id to know it by. */
static bool is_renamed(const struct elf_file *file, const struct profile *profile,
                       const struct mapping *mapping) {
    const struct span path = mapping_path(profile, mapping);
    return !mapping->build_id && !is_generated_code(path) && !is_library(path) &&
           !is_library(span_of(file->path)) && placement_fits(place(file, mapping), file, mapping);
}

static struct elf_file *open_given(struct regions *regions, const struct mapping *mapping,
                                   bool (*suits)(const struct elf_file *file,
                                                 const struct profile *profile,
                                                 const struct mapping *mapping)) {
    for (size_t i = 0; i < regions->given_paths->count; i++) {
        struct elf_file *file = search_open_given(&regions->search, regions->given_paths->items[i]);
        if (file && !file->is_hollow &&
            suits(file, builder_profile(regions->search.builder), mapping))
            return file;
        elf_file_close(file);
    }
    return NULL;
}

static struct elf_file *find_file(struct regions *regions, const struct mapping *mapping,
                                  bool *is_given) {
    struct elf_file *file = open_given(regions, mapping, is_named_alike);
    *is_given = file != NULL;
    file = file ? file : search_binary(&regions->search, mapping);
    return file ? file : open_given(regions, mapping, is_renamed);
}

static bool load_api(struct regions *regions) {
    struct error error;
    regions->has_api = regions->has_api || cfi_api_load(&regions->api, &error);
    if (!regions->has_api)
        builder_note(regions->search.builder, NOTE_WARNING, "cannot unwind stacks: %s", error.text);
    return regions->has_api;
}

static struct region open_binary(struct regions *regions, const struct mapping *mapping,
                                 const struct machine *machine) {
    const struct span path = mapping_path(builder_profile(regions->search.builder), mapping);
    struct region region = {.is_generated = is_generated_code(path)};
    if ((region.is_generated && !span_is(path, "[vdso]")) || !load_api(regions))
        return region;
    struct elf_file *file = find_file(regions, mapping, &region.is_given);
    if (file && file->header.e_machine == machine->elf_machine) {
        region.file = file;
        region.is_go = go_table_exists(file);
        region.book = rule_book_new(&regions->api, file, span_basename(path), machine);
    } else {
        elf_file_close(file);
    }
    return region;
}

void regions_add(struct regions *regions, const struct mapping *mapping,
                 const struct machine *machine) {
    struct key key = {*mapping, machine};
    if (intern(&regions->mappings, &key, sizeof key) < regions->by_mapping.count)
        return;
    key.mapping.start = key.mapping.limit = key.mapping.file_offset = key.mapping.pid = 0;
    const uint32_t binary = intern(&regions->binaries, &key, sizeof key);
    if (binary == regions->by_binary.count) {
        const struct region opened = open_binary(regions, mapping, machine);
        VECTOR_PUSH(regions->by_binary, opened);
    }
    struct region *region = allocate(1, sizeof *region);
    *region = regions->by_binary.items[binary];
    VECTOR_PUSH(regions->by_mapping, region);
    if (!region->file)
        return;
    region->placement = place(region->file, mapping);
    const bool is_vouched_for = mapping->build_id || mapping->inode || region->is_given;
    if (region->placement.is_misfit ||
        (!is_vouched_for && !placement_fits(region->placement, region->file, mapping)))
        region->book = NULL;
}
