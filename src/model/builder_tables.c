/* The part of model/builder.h that serves samples kept elsewhere. */
#include "model/builder.h"
#include "model/builder_state.h"

/* The first entry of every table is there from the start. */
static void copy_table(struct intern_table *into, const struct intern_table *from) {
    for (uint32_t id = 1; id < intern_count(from); id++) {
        const struct span bytes = intern_span(from, id);
        if (intern(into, bytes.data, bytes.length) != id)
            intern_append(into, bytes.data, bytes.length);
    }
}

struct builder *builder_with_tables_of(const struct profile *profile) {
    struct builder *builder = builder_new();
    struct profile *copy = builder->profile;
    copy_table(&copy->strings, &profile->strings);
    copy_table(&copy->mappings, &profile->mappings);
    for (uint32_t id = 1; id < profile->frames.count; id++)
        if (builder_add_frame(builder, *profile_frame(profile, id)) != id)
            builder_append_frame(builder, *profile_frame(profile, id));
    copy_table(&copy->label_sets, &profile->label_sets);
    copy->nodes.count = 0;
    for (size_t i = 0; i < profile->nodes.count; i++)
        APPEND(copy->nodes, struct node, profile->nodes.items[i]);
    for (size_t i = 0; i < profile->types.count; i++) {
        struct sample_type type = profile->types.items[i];
        type.total = 0;
        APPEND(copy->types, struct sample_type, type);
        samples_add_column(&copy->samples);
    }
    for (size_t i = 0; i < profile->notes.count; i++)
        APPEND(copy->notes, struct note, profile->notes.items[i]);
    for (size_t i = 0; i < profile->snapshots.count; i++)
        APPEND(copy->snapshots, struct snapshot, profile->snapshots.items[i]);
    for (size_t i = 0; i < profile->frame_inputs.count; i++)
        APPEND(copy->frame_inputs, struct input_range, profile->frame_inputs.items[i]);
    copy->joined_inputs = profile->joined_inputs;
    copy->meta = profile->meta;
    return builder;
}

void builder_take_samples(struct builder *builder, struct samples samples, const int64_t *totals) {
    struct profile *profile = builder->profile;
    samples_release(&profile->samples);
    profile->samples = samples;
    for (uint32_t type = 0; type < profile->types.count; type++)
        ((struct sample_type *)profile->types.items)[type].total = totals[type];
}

void builder_keep_only_tables(struct builder *builder) {
    struct profile *profile = builder->profile;
    profile->samples.count = profile->notes.count = builder->next_combining = 0;
    profile->meta.start_ns = profile->meta.duration_ns = 0;
    profile->meta.skipped_lines = 0;
    profile->meta.is_damaged = false;
}

void builder_add_up_metadata(struct builder *builder, const struct metadata *added) {
    struct metadata *meta = &builder->profile->meta;
    if (added->start_ns && (!meta->start_ns || added->start_ns < meta->start_ns))
        meta->start_ns = added->start_ns;
    if (__builtin_add_overflow(meta->duration_ns, added->duration_ns, &meta->duration_ns))
        meta->duration_ns = 0;
    meta->skipped_lines += added->skipped_lines;
    meta->is_damaged |= added->is_damaged;
}

void builder_remove_snapshot(struct builder *builder, size_t index) {
    struct snapshot *snapshots = (struct snapshot *)builder->profile->snapshots.items;
    memmove(snapshots + index, snapshots + index + 1,
            (--builder->profile->snapshots.count - index) * sizeof *snapshots);
}

void builder_set_fuller(struct builder *builder, struct fuller_profile *fuller) {
    builder->profile->fuller = fuller;
}
