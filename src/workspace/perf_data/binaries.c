#include "workspace/perf_data/binaries.h"

#include "base/system/regular_file.h"
#include "model/join.h"
#include "symbols/search.h"
#include "symbols/spelling.h"
#include "workspace/perf_data/command.h"

struct settling {
    struct buffer build_ids; /* a line of "ID PATH" for each binary */
    id_vector is_stale;      /* by path, in the new profile */
    int64_t recorded_ns;
};

static bool is_binary_code(const struct profile *profile, const struct frame *frame) {
    return frame->kind != FRAME_JIT && frame->kind != FRAME_KERNEL &&
           span_starts_with(profile_string(profile, profile_mapping(profile, frame->mapping)->path),
                            "/");
}

/* Whether a build id could decide anything. */
static bool has_doubts(const struct profile *profile, int64_t recorded_ns) {
    bool *is_seen = allocate_zeroed(intern_count(&profile->mappings), sizeof *is_seen);
    bool has_any = false;
    for (uint32_t i = 0; !has_any && i < profile->frames.count; i++) {
        const struct frame *frame = profile_frame(profile, i);
        if (!is_binary_code(profile, frame))
            continue;
        const char *path = profile_text(profile, profile_mapping(profile, frame->mapping)->path);
        has_any = !frame->name ||
                  (!is_seen[frame->mapping] && regular_file_changed_ns(path) > recorded_ns);
        is_seen[frame->mapping] = true;
    }
    free(is_seen);
    return has_any;
}

static bool has_names_to_spell(const struct profile *profile) {
    struct buffer name = {0};
    bool has_any = false;
    for (uint32_t i = 0; !has_any && i < profile->frames.count; i++)
        has_any =
            perf_spelling_add(profile_string(profile, profile_frame(profile, i)->name), &name);
    buffer_release(&name);
    return has_any;
}

static struct span find_build_id(struct span lines, struct span path) {
    while (lines.length) {
        struct span line = span_take_until(&lines, '\n');
        const struct span id = span_take_until(&line, ' ');
        if (id.length && span_equals(span_trim(line), path))
            return id;
    }
    return SPAN("");
}

static struct mapping identify(void *context, struct builder *into, struct mapping mapping) {
    struct settling *settling = context;
    mapping.build_id = builder_add_string(
        into, find_build_id(buffer_span(&settling->build_ids), builder_string(into, mapping.path)));
    *id_vector_slot(&settling->is_stale, mapping.path) =
        !mapping.build_id &&
        regular_file_changed_ns(builder_text(into, mapping.path)) > settling->recorded_ns;
    return mapping;
}

static void settle_frame(void *context, struct builder *into, struct frame frame,
                         id_vector *frames) {
    struct settling *settling = context;
    const uint32_t path = profile_mapping(builder_profile(into), frame.mapping)->path;
    struct buffer name = {0};
    if (*id_vector_slot(&settling->is_stale, path) &&
        is_binary_code(builder_profile(into), &frame)) {
        builder_note(into, NOTE_WARNING, REFUSED_AS_NEWER, builder_text(into, path));
        if (frame.inlined)
            return;
        frame =
            (struct frame){.address = frame.address, .mapping = frame.mapping, .kind = frame.kind};
    } else if (perf_spelling_add(builder_string(into, frame.name), &name)) {
        frame.system_name = frame.name;
        frame.name = builder_add_string(into, buffer_span(&name));
    }
    buffer_release(&name);
    VECTOR_PUSH(*frames, builder_add_frame(into, frame));
}

struct builder *perf_binaries_settle(struct builder *builder, const char *input) {
    const struct profile *profile = builder_profile(builder);
    struct settling settling = {.recorded_ns = regular_file_changed_ns(input)};
    if (has_doubts(profile, settling.recorded_ns))
        perf_command_ask("buildid-list", input, &settling.build_ids);
    else if (!has_names_to_spell(profile))
        return builder;
    struct builder *settled = builder_new();
    struct error cannot_happen; /* only pairing types can fail */
    builder_join(settled, profile,
                 &(struct join_options){.rewrite_mapping = identify,
                                        .rewrite_frame = settle_frame,
                                        .context = &settling},
                 &cannot_happen);
    builder_forget_stacks(settled);
    builder_free(builder);
    buffer_release(&settling.build_ids);
    VECTOR_RELEASE(settling.is_stale);
    return settled;
}
