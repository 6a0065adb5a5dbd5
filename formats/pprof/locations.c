/* Turns the locations of a message that has been read whole into frames. */
#include "formats/pprof/message.h"

struct resolver {
    struct pprof_message *message;
    struct id_index mappings, functions;
    struct location_rows rows;
    id_vector mapping_ids; /* the profile's, by position */
    id_vector is_kernel;   /* by those */
    uint32_t truncated_name;
    id_vector frames; /* by slot */
};

static struct location_rows lay_out_rows(const struct pprof_message *message) {
    struct location_rows rows = {.index.entry_name = "location",
                                 .slots = allocate(message->locations.count, sizeof *rows.slots),
                                 .slot_count = 1,
                                 .longest = 1};
    if (message->locations.count + message->lines.count >= INT32_MAX)
        memory_exhausted();
    for (size_t i = 0; i < message->locations.count; i++) {
        const struct pprof_location *location = &message->locations.items[i];
        const uint32_t count =
            id_index_add(&rows.index, location->id, i) ? (uint32_t)MAX(location->line_count, 1) : 0;
        rows.slots[i] = (struct frame_range){rows.slot_count, count};
        rows.slot_count += count;
        rows.longest = MAX(rows.longest, count);
    }
    return rows;
}

static bool is_kernel(const struct profile *profile, uint32_t mapping) {
    const struct span path = profile_string(profile, profile_mapping(profile, mapping)->path);
    return span_starts_with(path, "[kernel") || span_starts_with(span_basename(path), "vmlinux");
}

/* One function of a location. */
struct call_site {
    uint64_t address;
    uint32_t mapping;
    const struct pprof_line *line;
    const struct pprof_function *function; /* NULL if it is unknown */
    bool is_inlined;
};

/* Locations with addresses are all but always distinct, and a twin does no harm. The frame is made
 * at once, since copying one waits for each field that has just been changed. */
static inline void add_frame(struct resolver *resolver, struct call_site site) {
    struct builder *builder = resolver->message->builder;
    const uint32_t *strings = resolver->message->strings.items;
    const struct pprof_function *function = site.function;
    const uint32_t name = function ? strings[function->name] : 0;
    const enum frame_kind kind = name == resolver->truncated_name ? FRAME_TRUNCATED
                                 : *id_vector_slot(&resolver->is_kernel, site.mapping)
                                     ? FRAME_KERNEL
                                     : FRAME_PLAIN;
    const struct frame frame = {.address = site.address,
                                .name = name,
                                .system_name = function ? strings[function->system_name] : 0,
                                .file = function ? strings[function->file] : 0,
                                .mapping = site.mapping,
                                .line = site.line->line,
                                .column = site.line->column,
                                .start_line = function ? function->start_line : 0,
                                .kind = (uint16_t)kind,
                                .inlined = site.is_inlined};
    VECTOR_PUSH(resolver->frames, frame.address ? builder_append_frame(builder, frame)
                                                : builder_add_frame(builder, frame));
}

__attribute__((flatten)) static void add_location_frames(struct resolver *resolver,
                                                         const struct pprof_location *location) {
    static const struct pprof_line no_line;
    const struct pprof_message *message = resolver->message;
    const size_t count = location->line_count;
    const uint32_t mapping = location->mapping_id
                                 ? id_index_find(&resolver->mappings, location->mapping_id)
                                 : INTERN_NONE;
    for (size_t i = MAX(count, 1); i--;) {
        const struct pprof_line *line =
            count ? &message->lines.items[location->first_line + i] : &no_line;
        const uint32_t function =
            count ? id_index_find(&resolver->functions, line->function_id) : INTERN_NONE;
        add_frame(
            resolver,
            (struct call_site){
                location->address,
                mapping < resolver->mapping_ids.count ? resolver->mapping_ids.items[mapping] : 0,
                line, function == INTERN_NONE ? NULL : &message->functions.items[function],
                i + 1 < count});
    }
}

static void add_frames(struct resolver *resolver) {
    struct pprof_message *message = resolver->message;
    for (size_t i = 0; i < message->mappings.count; i++) {
        struct mapping mapping = message->mappings.items[i].mapping;
        mapping.path = message->strings.items[mapping.path];
        mapping.build_id = message->strings.items[mapping.build_id];
        id_index_add(&resolver->mappings, message->mappings.items[i].id, i);
        VECTOR_PUSH(resolver->mapping_ids, builder_add_mapping(message->builder, mapping));
        const uint32_t id = VECTOR_LAST(resolver->mapping_ids);
        *id_vector_slot(&resolver->is_kernel, id) =
            is_kernel(builder_profile(message->builder), id);
    }
    for (size_t i = 0; i < message->functions.count; i++)
        id_index_add(&resolver->functions, message->functions.items[i].id, i);
    VECTOR_RESERVE(resolver->frames, resolver->rows.slot_count);
    add_location_frames(resolver, &(struct pprof_location){0});
    for (size_t i = 0; i < message->locations.count; i++)
        if (resolver->rows.slots[i].count)
            add_location_frames(resolver, &message->locations.items[i]);
}

bool pprof_resolve_samples(struct pprof_message *message) {
    const struct span truncated = SPAN("[truncated]");
    struct resolver resolver = {.message = message,
                                .truncated_name =
                                    intern_find(&builder_profile(message->builder)->strings,
                                                truncated.data, truncated.length),
                                .mappings.entry_name = "mapping",
                                .functions.entry_name = "function",
                                .rows = lay_out_rows(message)};
    pprof_stacks_end(&message->stacks, &resolver.rows);
    add_frames(&resolver);
    VECTOR_RELEASE(message->locations);
    VECTOR_RELEASE(message->lines);
    pprof_resolve_labels(message);
    const bool ok = pprof_stacks_settle(&message->stacks, resolver.frames.items);
    builder_metadata(message->builder)->is_damaged |=
        resolver.rows.index.dangling || resolver.functions.dangling;
    id_index_finish(&resolver.mappings, message->builder);
    id_index_finish(&resolver.functions, message->builder);
    id_index_finish(&resolver.rows.index, message->builder);
    VECTOR_RELEASE(resolver.mapping_ids);
    VECTOR_RELEASE(resolver.is_kernel);
    VECTOR_RELEASE(resolver.frames);
    free(resolver.rows.slots);
    return ok || error_set(message->reader->error, PAST_DEPTH_LIMIT, LIMIT_STACK_DEPTH);
}
