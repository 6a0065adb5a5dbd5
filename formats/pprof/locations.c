/* Turns the locations of a message that has been read whole into frames. */
#include "formats/pprof/message.h"

struct resolver {
    struct pprof_message *message;
    struct id_index mappings, functions;
    id_vector mapping_ids; /* the profile's, by position */
    id_vector is_kernel;   /* by those */
    uint32_t truncated_name;
    id_vector frames; /* by slot */
};

static bool is_kernel(const struct profile *profile, uint32_t mapping) {
    const struct span path = profile_string(profile, profile_mapping(profile, mapping)->path);
    return span_starts_with(path, "[kernel") || span_starts_with(span_basename(path), "vmlinux");
}

static uint32_t mapping_of(struct resolver *resolver, uint64_t id) {
    const uint32_t position = id ? id_index_find(&resolver->mappings, id) : INTERN_NONE;
    return position < resolver->mapping_ids.count ? resolver->mapping_ids.items[position] : 0;
}

/* Locations with addresses are all but always distinct, and a twin does no harm. The frame is made
 * at once, since copying one waits for each field that has just been changed. */
static inline void add_frame(struct resolver *resolver, const struct pprof_site *site,
                             uint32_t mapping) {
    static const struct pprof_function unknown;
    const struct pprof_message *message = resolver->message;
    const uint32_t *strings = message->strings.items;
    const uint32_t position =
        site->has_line ? id_index_find(&resolver->functions, site->function_id) : INTERN_NONE;
    const struct pprof_function *function =
        position == INTERN_NONE ? &unknown : &message->functions.items[position];
    const uint32_t name = strings[function->name];
    const enum frame_kind kind = name == resolver->truncated_name                 ? FRAME_TRUNCATED
                                 : *id_vector_slot(&resolver->is_kernel, mapping) ? FRAME_KERNEL
                                                                                  : FRAME_PLAIN;
    const struct frame frame = {.address = site->address,
                                .name = name,
                                .system_name = strings[function->system_name],
                                .file = strings[function->file],
                                .mapping = mapping,
                                .line = site->line,
                                .column = site->column,
                                .start_line = function->start_line,
                                .kind = (uint16_t)kind,
                                .inlined = site->is_inlined};
    VECTOR_PUSH(resolver->frames, frame.address ? builder_append_frame(message->builder, frame)
                                                : builder_add_frame(message->builder, frame));
}

__attribute__((flatten)) static void add_site_frames(struct resolver *resolver) {
    struct pprof_message *message = resolver->message;
    uint32_t left = message->rows.slot_count - 1;
    uint32_t mapping = 0;
    VECTOR_RESERVE(resolver->frames, message->rows.slot_count);
    add_frame(resolver, &(struct pprof_site){0}, mapping);
    for (size_t block = 0; left; block++) {
        struct pprof_site *sites = message->site_blocks.items[block];
        for (size_t i = 0; i < PPROF_SITE_BLOCK && left; i++, left--) {
            if (!sites[i].is_inlined)
                mapping = mapping_of(resolver, sites[i].mapping_id);
            add_frame(resolver, &sites[i], mapping);
        }
        free(sites);
    }
    message->site_blocks.count = 0;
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
    add_site_frames(resolver);
}

static void resolve_labels(void *message) {
    pprof_resolve_labels(message);
}

/* Labels have nothing to do with nodes, and much of settling those is for one thread. */
static bool settle_samples(struct pprof_message *message, const uint32_t *frames) {
    enum { FEWEST_TO_LABEL_APART = 1 << 16 };
    struct task labelling = {.run = resolve_labels, .context = message};
    if (builder_profile(message->builder)->samples.count < FEWEST_TO_LABEL_APART)
        resolve_labels(message);
    else
        task_start(&labelling);
    const bool ok = pprof_stacks_settle(&message->stacks, frames);
    task_finish(&labelling);
    return ok;
}

bool pprof_resolve_samples(struct pprof_message *message) {
    const struct span truncated = SPAN("[truncated]");
    struct resolver resolver = {.message = message,
                                .truncated_name =
                                    intern_find(&builder_profile(message->builder)->strings,
                                                truncated.data, truncated.length),
                                .mappings.entry_name = "mapping",
                                .functions.entry_name = "function"};
    pprof_stacks_end(&message->stacks, &message->rows);
    add_frames(&resolver);
    const bool ok = settle_samples(message, resolver.frames.items);
    builder_metadata(message->builder)->is_damaged |=
        message->rows.index.dangling || resolver.functions.dangling;
    id_index_finish(&resolver.mappings, message->builder);
    id_index_finish(&resolver.functions, message->builder);
    id_index_finish(&message->rows.index, message->builder);
    VECTOR_RELEASE(resolver.mapping_ids);
    VECTOR_RELEASE(resolver.is_kernel);
    VECTOR_RELEASE(resolver.frames);
    return ok || error_set(message->reader->error, PAST_DEPTH_LIMIT, LIMIT_STACK_DEPTH);
}
