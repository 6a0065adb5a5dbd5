#include "symbols/binary_map.h"

#include "symbols/resolve.h"

bool frame_lacks_name(const struct profile *profile, const struct frame *frame) {
    return !frame->system_name && frame->address && !frame->inlined &&
           (!frame->name || span_starts_with(profile_string(profile, frame->name), "[unknown]"));
}

/* NULL if every frame has a name. */
static struct region *gather_addresses(const struct profile *profile) {
    struct region *regions = NULL;
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = profile_frame(profile, i);
        if (!frame_lacks_name(profile, frame))
            continue;
        if (!regions)
            regions = allocate_zeroed(intern_count(&profile->mappings), sizeof *regions);
        VECTOR_PUSH(regions[frame->mapping].addresses, frame->address);
        VECTOR_PUSH(regions[frame->mapping].frames, i);
        regions[frame->mapping].is_kernel = frame->kind == FRAME_KERNEL;
    }
    for (uint32_t i = 0; regions && i < profile->frames.count; i++) {
        const struct frame *frame = profile_frame(profile, i);
        regions[frame->mapping].has_names |= frame->name && !frame_lacks_name(profile, frame);
    }
    return regions;
}

static struct binary *new_binary(struct binary_map *map, struct binary fields) {
    struct binary *binary = allocate(1, sizeof *binary);
    *binary = fields;
    binary->lookup.strings = builder_new();
    builder_metadata(binary->lookup.strings)->is_perf_recording =
        builder_metadata(map->search.builder)->is_perf_recording;
    VECTOR_PUSH(map->binaries, binary);
    return binary;
}

static struct binary *add_binary(struct binary_map *map, struct elf_file *file) {
    return file ? new_binary(map, (struct binary){.file = file}) : NULL;
}

static bool has_id_of(const struct profile *profile, const struct binary *binary,
                      const struct mapping *mapping) {
    return elf_file_has_build_id(binary->file, profile_string(profile, mapping->build_id));
}

static bool has_name_of(const struct profile *profile, const struct binary *binary,
                        const struct mapping *mapping) {
    struct span name = span_basename(span_of(binary->file->path));
    if (span_starts_with(mapping_path(profile, mapping), KERNEL_PATH))
        return mapping->file_offset && span_starts_with(name, "vmlinux");
    name.length -= span_ends_with(name, ".debug") ? strlen(".debug") : 0;
    return span_equals(name, span_basename(mapping_path(profile, mapping)));
}

static void open_given(struct binary_map *map, const string_vector *paths) {
    const struct profile *profile = builder_profile(map->search.builder);
    for (size_t i = 0; i < paths->count; i++) {
        struct binary *binary = add_binary(map, search_open_given(&map->search, paths->items[i]));
        for (uint32_t id = 0; binary && id < intern_count(&profile->mappings); id++) {
            const struct mapping *mapping = profile_mapping(profile, id);
            binary->is_given = true;
            binary->is_claimed |=
                has_id_of(profile, binary, mapping) || has_name_of(profile, binary, mapping);
        }
    }
}

static bool is_program_path(struct span path) {
    const struct span name = span_basename(path);
    return name.length && !span_starts_with(name, "[") && !span_starts_with(path, "//") &&
           span_find_text(name, ".ko") == SPAN_NOT_FOUND && !span_ends_with(name, ".so") &&
           !span_ends_with(name, ".map") && span_find_text(name, ".so.") == SPAN_NOT_FOUND;
}

/* The string of the first mapping that looks like a program; 0 if none does. */
static uint32_t find_program_path(const struct profile *profile) {
    for (uint32_t id = 0; id < intern_count(&profile->mappings); id++)
        if (is_program_path(mapping_path(profile, profile_mapping(profile, id))))
            return profile_mapping(profile, id)->path;
    return 0;
}

/* How well a --binary suits a mapping; 0 for not at all. */
static int suitability(const struct profile *profile, const struct binary *binary,
                       const struct mapping *mapping, uint32_t program_path) {
    if (has_id_of(profile, binary, mapping))
        return 3;
    if (has_name_of(profile, binary, mapping))
        return 2;
    if (binary->is_claimed || !is_program_path(span_of(binary->file->path)))
        return 0;
    /* Beside a named program, a nameless mapping is generated code or the like. */
    return mapping->path == program_path || (!mapping->path && !mapping->start);
}

static struct binary *choose_given(struct binary_map *map, const struct mapping *mapping,
                                   uint32_t program_path) {
    struct binary *chosen = NULL;
    int best = 0;
    for (size_t i = 0; i < map->binaries.count && map->binaries.items[i]->is_given; i++) {
        struct binary *binary = map->binaries.items[i];
        const int score =
            suitability(builder_profile(map->search.builder), binary, mapping, program_path);
        chosen = score > best ? binary : chosen;
        best = MAX(best, score);
    }
    if (!chosen || search_accepts(&map->search, chosen->file, mapping))
        return chosen;
    chosen->is_refused = true;
    return NULL;
}

static struct binary *choose_binary(struct binary_map *map, const struct mapping *mapping,
                                    uint32_t program_path) {
    struct binary *given = choose_given(map, mapping, program_path);
    if (given)
        return given;
    const uint64_t key[] = {mapping->path, mapping->build_id, mapping->inode, mapping->generation};
    const uint32_t id = intern(&map->searched, key, sizeof key);
    if (id == map->found.count) {
        struct binary *binary = add_binary(map, search_binary(&map->search, mapping));
        VECTOR_PUSH(map->found, binary);
    }
    return map->found.items[id];
}

/* perf gives no names from a file whose build id is not the recorded one, and its text does not say
 * so. The sign is a file, just where perf looked, that has the names which perf did not find. */
static bool was_passed_over(const struct binary_map *map, const struct region *region,
                            const struct mapping *mapping) {
    const struct profile *profile = builder_profile(map->search.builder);
    const struct elf_file *file = region->binary->file;
    if (!profile->meta.has_sought_names || mapping->build_id || region->has_names ||
        region->binary->is_given || !span_is(mapping_path(profile, mapping), file->path))
        return false;
    struct lookup trial = {.strings = builder_new()};
    for (size_t i = 0; i < region->addresses.count; i++)
        VECTOR_PUSH(trial.entries,
                    (struct lookup_entry){.address = placement_apply(region->placement, file,
                                                                     region->addresses.items[i])});
    const bool has_names = resolve_finds_own_symbol(&trial, file);
    builder_free(trial.strings);
    lookup_release(&trial);
    return has_names;
}

static void place(struct binary_map *map, struct region *region, const struct mapping *mapping) {
    const struct elf_file *file = region->binary->file;
    region->binary->is_wanted = true;
    region->placement =
        placement_find(file, mapping, region->addresses.items, region->addresses.count);
    /* An inode has been checked by now, and a process may have split a mapping. */
    if (!mapping->build_id && !mapping->inode && !region->binary->is_given && !region->is_kernel &&
        !placement_fits(region->placement, file, mapping))
        region->placement.is_misfit = true;
    if (region->placement.is_misfit) {
        region->binary->is_refused = true;
        builder_note(map->search.builder, NOTE_WARNING,
                     "refused %s: its code is not the size that the profile records", file->path);
    } else if (was_passed_over(map, region, mapping)) {
        region->placement.is_misfit = true;
        builder_note(map->search.builder, NOTE_WARNING,
                     "refused %s: perf took no names from it, so it was probably rebuilt since "
                     "the recording; --binary names the build to use",
                     file->path);
    }
}

static void add_entries(const struct region *region) {
    struct binary *binary = region->binary;
    for (size_t i = 0; i < region->addresses.count; i++) {
        const uint64_t sampled = region->addresses.items[i];
        const uint64_t linked =
            binary->file ? placement_apply(region->placement, binary->file, sampled) : sampled;
        if (!linked)
            continue;
        VECTOR_PUSH(binary->lookup.entries, (struct lookup_entry){.address = linked});
        VECTOR_PUSH(binary->frames, region->frames.items[i]);
    }
}

static void sort_entries(struct binary_map *map, size_t frame_count) {
    map->entries = memset(allocate(frame_count, sizeof *map->entries), 0xff,
                          frame_count * sizeof *map->entries);
    for (size_t i = 0; i < map->binaries.count; i++) {
        struct binary *binary = map->binaries.items[i];
        uint32_t *indexes = allocate(binary->frames.count, sizeof *indexes);
        lookup_sort(&binary->lookup, indexes);
        for (size_t at = 0; at < binary->frames.count; at++)
            map->entries[binary->frames.items[at]] = indexes[at];
        free(indexes);
        VECTOR_RELEASE(binary->frames);
    }
}

bool binary_map_find(struct binary_map *map, const string_vector *given) {
    const struct profile *profile = builder_profile(map->search.builder);
    map->regions = gather_addresses(profile);
    if (!map->regions)
        return false;
    open_given(map, given);
    const uint32_t program_path = find_program_path(profile);
    for (uint32_t id = 0; id < intern_count(&profile->mappings); id++) {
        const struct mapping *mapping = profile_mapping(profile, id);
        struct region *region = &map->regions[id];
        if (!region->addresses.count)
            continue;
        region->binary = choose_binary(map, mapping, program_path);
        if (region->binary)
            place(map, region, mapping);
        else if (region->is_kernel && profile->meta.is_perf_recording && mapping->path &&
                 !span_starts_with(mapping_path(profile, mapping), "[guest"))
            region->binary = new_binary(map, (struct binary){.mapping = mapping});
        if (region->binary)
            add_entries(region);
        VECTOR_RELEASE(region->addresses);
        VECTOR_RELEASE(region->frames);
    }
    sort_entries(map, profile->frames.count);
    return true;
}

void binary_map_release(struct binary_map *map) {
    for (size_t i = 0; i < map->binaries.count; i++) {
        struct binary *binary = map->binaries.items[i];
        elf_file_close(binary->file);
        builder_free(binary->lookup.strings);
        lookup_release(&binary->lookup);
        VECTOR_RELEASE(binary->exported);
        VECTOR_RELEASE(binary->spelled);
        free(binary);
    }
    free(map->regions);
    free(map->entries);
    VECTOR_RELEASE(map->binaries);
    VECTOR_RELEASE(map->found);
    intern_release(&map->searched);
}
