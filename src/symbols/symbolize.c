#include "symbols/symbolize.h"

#include "base/pool.h"
#include "base/timestamp.h"
#include "symbols/binary_map.h"
#include "symbols/jit/generated_code.h"
#include "symbols/kallsyms.h"
#include "symbols/resolve.h"
#include "symbols/spelling.h"

/* In 2001. Earlier times count from a boot. */
#define EARLIEST_DATE_NS INT64_C(1000000000000000000)

/* The kernel's parts share one list of symbols, and the first takes the notes. */
static void resolve_kernel(const struct binary_map *map) {
    VECTOR(struct kernel_part) parts = {0};
    for (size_t i = 0; i < map->binaries.count; i++) {
        struct binary *binary = map->binaries.items[i];
        if (!binary->file)
            VECTOR_PUSH(parts, (struct kernel_part){binary->mapping, &binary->lookup});
    }
    if (parts.count)
        kallsyms_resolve(builder_profile(map->search.builder), parts.items, parts.count,
                         map->search.folders, map->search.recorded_ns,
                         parts.items[0].lookup->strings);
    VECTOR_RELEASE(parts);
}

static void resolve_binary(void *context, size_t index) {
    const struct binary_map *map = context;
    if (!index) {
        resolve_kernel(map);
        return;
    }
    struct binary *binary = map->binaries.items[index - 1];
    struct search search = map->search;
    search.builder = binary->lookup.strings;
    if (binary->file && binary->lookup.entries.count && !task_is_cancelled())
        resolve_lookup(&binary->lookup, &search, binary->file);
}

static void report(struct builder *builder, const struct binary *binary) {
    const struct lookup *lookup = &binary->lookup;
    const struct profile *own = builder_profile(lookup->strings);
    for (size_t i = 0; i < own->notes.count; i++)
        builder_note(builder, own->notes.items[i].kind, "%s",
                     profile_text(own, own->notes.items[i].text));
    if (!binary->file)
        return;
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

static uint32_t spell(struct binary *binary, uint32_t symbol, struct builder *builder) {
    uint32_t *name = id_vector_slot(&binary->spelled, symbol);
    if (!*name)
        *name = perf_spelling_of(
            builder, lookup_export(&binary->lookup, symbol, builder, &binary->exported));
    return *name;
}

static const struct lookup_entry *entry_of(const struct binary_map *map, uint32_t id,
                                           const struct frame *frame) {
    return map->entries[id] == NO_ENTRY
               ? NULL
               : &map->regions[frame->mapping].binary->lookup.entries.items[map->entries[id]];
}

static uint32_t count_frames(const void *map, uint32_t id, const struct frame *frame) {
    const struct lookup_entry *entry = entry_of(map, id, frame);
    return entry && entry->frame_count ? entry->frame_count : 1;
}

static void rewrite_frame(void *context, struct builder *builder, uint32_t id, struct frame frame,
                          id_vector *frames) {
    const struct binary_map *map = context;
    struct binary *binary = map->regions[frame.mapping].binary;
    const struct lookup_entry *entry = entry_of(map, id, &frame);
    if (!entry || !entry->frame_count)
        VECTOR_PUSH(*frames, builder_add_frame(builder, frame));
    for (uint32_t i = entry ? entry->frame_count : 0; i--;) {
        struct frame named = binary->lookup.frames.items[entry->first_frame + i];
        named.system_name = lookup_export(&binary->lookup, named.name, builder, &binary->exported);
        named.name = spell(binary, named.name, builder);
        named.file = lookup_export(&binary->lookup, named.file, builder, &binary->exported);
        named.address = frame.address;
        named.mapping = frame.mapping;
        named.kind = frame.kind;
        named.inlined = i + 1 < entry->frame_count;
        VECTOR_PUSH(*frames, builder_append_frame(builder, named));
    }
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
    struct binary_map map = {
        .search = {.builder = builder,
                   .folders = folders,
                   .recorded_ns = find_recording_end(builder_metadata(builder), written_ns)}};
    if (builder_metadata(builder)->is_perf_recording)
        generated_code_name(builder, folders, perf_spelling_of);
    if (!binary_map_find(&map, binaries)) {
        if (binaries->count)
            builder_note(builder, NOTE_WARNING, "--binary was not used: no address lacks a name");
        return builder;
    }
    pool_for_each(1 + map.binaries.count, resolve_binary, &map);
    const bool ok = task_check(error);
    bool has_names = false;
    for (size_t i = 0; ok && i < map.binaries.count; i++) {
        report(builder, map.binaries.items[i]);
        has_names |= map.binaries.items[i]->lookup.frames.count > 0;
    }
    if (has_names)
        builder_rewrite_frames(builder, (struct frame_rewriter){rewrite_frame, count_frames, &map});
    binary_map_release(&map);
    if (!ok) {
        builder_free(builder);
        return NULL;
    }
    builder_forget_stacks(builder);
    return builder;
}
