#include "symbols/symbolize.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "model/join.h"
#include "symbols/placement.h"
#include "symbols/resolve.h"

/* In 2001. Earlier times count from a boot. */
#define EARLIEST_DATE_NS INT64_C(1000000000000000000)

/* One file, with the addresses of all the mappings that it stands behind. */
struct binary {
    struct elf_file *file;
    struct lookup lookup;
    bool is_given;   /* by --binary */
    bool is_claimed; /* a mapping has its name or its build id */
    bool is_wanted;  /* it was chosen for some addresses */
    bool is_refused;
};

/* What is known about one mapping. */
struct region {
    VECTOR(uint64_t) addresses; /* of frames without names */
    struct binary *binary;      /* NULL if there is none */
    struct placement placement;
    bool has_names;
};

struct symbolizer {
    struct builder *from, *into;
    struct search search;
    struct region *regions; /* by mapping; merging into a new profile keeps their ids */
    VECTOR(struct binary *) binaries;
    /* A fleet's profile has many mappings of one file, which is looked for once. */
    struct intern_table searched;
    VECTOR(struct binary *) found;
};

static bool lacks_name(const struct profile *profile, const struct frame *frame) {
    return frame->address && !frame->inlined && !frame->system_name &&
           (!frame->name || span_starts_with(profile_string(profile, frame->name), "[unknown]"));
}

/* NULL if every frame has a name. */
static struct region *gather_addresses(const struct profile *profile) {
    struct region *regions = NULL;
    for (uint32_t i = 0; i < intern_count(&profile->frames); i++) {
        const struct frame *frame = profile_frame(profile, i);
        if (!lacks_name(profile, frame))
            continue;
        if (!regions)
            regions = allocate_zeroed(intern_count(&profile->mappings), sizeof *regions);
        VECTOR_PUSH(regions[frame->mapping].addresses, frame->address);
    }
    for (uint32_t i = 0; regions && i < intern_count(&profile->frames); i++) {
        const struct frame *frame = profile_frame(profile, i);
        regions[frame->mapping].has_names |= frame->name && !lacks_name(profile, frame);
    }
    return regions;
}

static struct binary *add_binary(struct symbolizer *symbolizer, struct elf_file *file) {
    if (!file)
        return NULL;
    struct binary *binary = allocate(1, sizeof *binary);
    *binary = (struct binary){.file = file, .lookup.strings = symbolizer->into};
    VECTOR_PUSH(symbolizer->binaries, binary);
    return binary;
}

static bool has_id_of(const struct profile *profile, const struct binary *binary,
                      const struct mapping *mapping) {
    return elf_file_has_build_id(binary->file, profile_string(profile, mapping->build_id));
}

static bool has_name_of(const struct profile *profile, const struct binary *binary,
                        const struct mapping *mapping) {
    struct span name = span_basename(span_of(binary->file->path));
    name.length -= span_ends_with(name, ".debug") ? strlen(".debug") : 0;
    return span_equals(name, span_basename(mapping_path(profile, mapping)));
}

static void open_given(struct symbolizer *symbolizer, const string_vector *paths) {
    const struct profile *profile = builder_profile(symbolizer->from);
    for (size_t i = 0; i < paths->count; i++) {
        struct binary *binary =
            add_binary(symbolizer, search_open_given(&symbolizer->search, paths->items[i]));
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
           !span_ends_with(name, ".so") && !span_ends_with(name, ".map") &&
           span_find_text(name, ".so.") == SPAN_NOT_FOUND;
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

static struct binary *choose_given(struct symbolizer *symbolizer, const struct mapping *mapping,
                                   uint32_t program_path) {
    struct binary *chosen = NULL;
    int best = 0;
    for (size_t i = 0; i < symbolizer->binaries.count && symbolizer->binaries.items[i]->is_given;
         i++) {
        struct binary *binary = symbolizer->binaries.items[i];
        const int score =
            suitability(builder_profile(symbolizer->from), binary, mapping, program_path);
        chosen = score > best ? binary : chosen;
        best = MAX(best, score);
    }
    if (!chosen || search_accepts(&symbolizer->search, chosen->file, mapping))
        return chosen;
    chosen->is_refused = true;
    return NULL;
}

static struct binary *choose_binary(struct symbolizer *symbolizer, const struct mapping *mapping,
                                    uint32_t program_path) {
    struct binary *given = choose_given(symbolizer, mapping, program_path);
    if (given)
        return given;
    const uint32_t key[] = {mapping->path, mapping->build_id};
    const uint32_t id = intern(&symbolizer->searched, key, sizeof key);
    if (id == symbolizer->found.count) {
        struct binary *binary = add_binary(symbolizer, search_binary(&symbolizer->search, mapping));
        VECTOR_PUSH(symbolizer->found, binary);
    }
    return symbolizer->found.items[id];
}

/* perf gives no names from a file whose build id is not the recorded one, and its text does not say
 * so. The sign is a file, just where perf looked, that has the names which perf did not find. */
static bool was_passed_over(const struct symbolizer *symbolizer, const struct region *region,
                            const struct mapping *mapping) {
    const struct profile *profile = builder_profile(symbolizer->from);
    const struct elf_file *file = region->binary->file;
    if (!profile->meta.has_sought_names || mapping->build_id || region->has_names ||
        region->binary->is_given || !span_is(mapping_path(profile, mapping), file->path))
        return false;
    struct lookup trial = {0};
    for (size_t i = 0; i < region->addresses.count; i++)
        VECTOR_PUSH(trial.entries,
                    (struct lookup_entry){.address = placement_apply(region->placement, file,
                                                                     region->addresses.items[i])});
    const bool has_names = resolve_finds_own_symbol(&trial, file);
    lookup_release(&trial);
    return has_names;
}

static void place_regions(struct symbolizer *symbolizer) {
    const uint32_t program_path = find_program_path(builder_profile(symbolizer->from));
    for (uint32_t id = 0; id < intern_count(&builder_profile(symbolizer->from)->mappings); id++) {
        const struct mapping *mapping = profile_mapping(builder_profile(symbolizer->from), id);
        struct region *region = &symbolizer->regions[id];
        if (region->addresses.count)
            region->binary = choose_binary(symbolizer, mapping, program_path);
        if (!region->binary)
            continue;
        const struct elf_file *file = region->binary->file;
        region->binary->is_wanted = true;
        region->placement =
            placement_find(file, mapping, region->addresses.items, region->addresses.count);
        if (!mapping->build_id && !region->binary->is_given &&
            !placement_fits(region->placement, file, mapping))
            region->placement.is_misfit = true;
        if (region->placement.is_misfit) {
            region->binary->is_refused = true;
            builder_note(symbolizer->from, NOTE_WARNING,
                         "refused %s: its code is not the size that the profile records",
                         file->path);
        } else if (was_passed_over(symbolizer, region, mapping)) {
            region->placement.is_misfit = true;
            builder_note(symbolizer->from, NOTE_WARNING,
                         "refused %s: perf took no names from it, so it was probably rebuilt since "
                         "the recording; --binary names the build to use",
                         file->path);
        }
        for (size_t i = 0; i < region->addresses.count; i++) {
            const uint64_t linked =
                placement_apply(region->placement, file, region->addresses.items[i]);
            if (linked)
                VECTOR_PUSH(region->binary->lookup.entries,
                            (struct lookup_entry){.address = linked});
        }
    }
}

static void report(struct builder *builder, const struct binary *binary) {
    const struct lookup *lookup = &binary->lookup;
    const char *path = binary->file->path;
    size_t named = 0;
    for (size_t i = 0; i < lookup->entries.count; i++)
        named += lookup->entries.items[i].frame_count > 0;
    if (named)
        builder_note(builder, NOTE_INFO, "named %zu of %zu addresses from %s", named,
                     lookup->entries.count, path);
    else if (!binary->is_given || binary->is_refused)
        return;
    else if (lookup->entries.count)
        builder_note(builder, NOTE_WARNING, "--binary %s has no symbols for the sampled code",
                     path);
    else if (binary->is_wanted)
        builder_note(builder, NOTE_WARNING, "--binary %s has no code at the sampled addresses%s",
                     path,
                     binary->file->is_fixed ? "" : "; the profile must say where it was loaded");
    else if (!binary->is_claimed)
        builder_note(builder, NOTE_WARNING, "--binary %s matches no binary in the profile", path);
}

/* NULL if the frame stays as it is. */
static const struct lookup_entry *find_entry(const struct region *region, uint64_t address) {
    if (!region->binary)
        return NULL;
    const struct lookup *lookup = &region->binary->lookup;
    const uint64_t linked = placement_apply(region->placement, region->binary->file, address);
    const struct lookup_entry *entry =
        linked ? &lookup->entries.items[lookup_seek(lookup, linked)] : NULL;
    return entry && entry->frame_count ? entry : NULL;
}

static void rewrite_frame(void *context, struct builder *into, struct frame frame,
                          id_vector *frames) {
    const struct region *region = &((const struct symbolizer *)context)->regions[frame.mapping];
    const struct lookup_entry *entry =
        lacks_name(builder_profile(into), &frame) ? find_entry(region, frame.address) : NULL;
    if (!entry)
        VECTOR_PUSH(*frames, builder_add_frame(into, frame));
    for (uint32_t i = entry ? entry->frame_count : 0; i--;) {
        struct frame named = region->binary->lookup.frames.items[entry->first_frame + i];
        named.system_name = named.name;
        named.address = frame.address;
        named.mapping = frame.mapping;
        named.kind = frame.kind;
        named.inlined = i + 1 < entry->frame_count;
        VECTOR_PUSH(*frames, builder_add_frame(into, named));
    }
}

static void release(struct symbolizer *symbolizer) {
    for (size_t i = 0; i < symbolizer->binaries.count; i++) {
        elf_file_close(symbolizer->binaries.items[i]->file);
        lookup_release(&symbolizer->binaries.items[i]->lookup);
        free(symbolizer->binaries.items[i]);
    }
    for (uint32_t id = 0; id < intern_count(&builder_profile(symbolizer->from)->mappings); id++)
        VECTOR_RELEASE(symbolizer->regions[id].addresses);
    free(symbolizer->regions);
    VECTOR_RELEASE(symbolizer->binaries);
    VECTOR_RELEASE(symbolizer->found);
    intern_release(&symbolizer->searched);
}

/* A file may have been copied since, and a profile's own time may be in whole seconds. */
static int64_t find_recording_end(const struct metadata *meta, int64_t written_ns) {
    int64_t end_ns = 0;
    if (meta->start_ns < EARLIEST_DATE_NS || meta->duration_ns < 0 ||
        __builtin_add_overflow(meta->start_ns, meta->duration_ns, &end_ns) ||
        __builtin_add_overflow(end_ns, NANOSECONDS_PER_SECOND, &end_ns))
        return written_ns;
    return written_ns ? MIN(written_ns, end_ns) : end_ns;
}

struct builder *symbolize_profile(struct builder *builder, const string_vector *folders,
                                  const string_vector *binaries, int64_t written_ns,
                                  struct error *error) {
    struct region *regions = gather_addresses(builder_profile(builder));
    if (!regions) {
        if (binaries->count)
            builder_note(builder, NOTE_WARNING, "--binary was not used: no address lacks a name");
        return builder;
    }
    struct symbolizer symbolizer = {
        .from = builder,
        .into = builder_new(),
        .search = {.builder = builder,
                   .folders = folders,
                   .recorded_ns = find_recording_end(builder_metadata(builder), written_ns)},
        .regions = regions};
    open_given(&symbolizer, binaries);
    place_regions(&symbolizer);
    bool has_names = false;
    bool ok = true;
    for (size_t i = 0; ok && i < symbolizer.binaries.count; i++) {
        struct binary *binary = symbolizer.binaries.items[i];
        if (binary->lookup.entries.count)
            resolve_lookup(&binary->lookup, &symbolizer.search, binary->file);
        report(builder, binary);
        has_names |= binary->lookup.frames.count > 0;
        ok = task_check(error);
    }
    const struct join_options rewriting = {.rewrite_frame = rewrite_frame, .context = &symbolizer};
    ok = ok &&
         (!has_names || builder_join(symbolizer.into, builder_profile(builder), &rewriting, error));
    release(&symbolizer);
    struct builder *result = has_names ? symbolizer.into : builder;
    builder_free(has_names ? builder : symbolizer.into);
    if (ok) {
        builder_forget_stacks(result);
        return result;
    }
    builder_free(result);
    return NULL;
}
