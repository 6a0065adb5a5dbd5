#include "model/indexed_profile.h"

#include "base/key_table.h"
#include "base/pool.h"
#include "model/depth_cap.h"
#include "model/series.h"

/* Fewer fit in the cache, where their order does not matter. */
enum { FEWEST_SAMPLES_TO_ORDER = 1 << 16 };

static void find_time_range(struct indexed_profile *indexed) {
    const struct profile *profile = indexed->profile;
    int64_t first = INT64_MAX;
    int64_t last = NO_TIME;
    for (size_t i = 0; profile->samples.time_ns && i < profile->samples.count; i++) {
        if (profile->samples.time_ns[i] == NO_TIME)
            continue;
        first = MIN(first, profile->samples.time_ns[i]);
        last = MAX(last, profile->samples.time_ns[i]);
    }
    for (size_t i = 0; i < profile->snapshots.count; i++) {
        first = MIN(first, profile->snapshots.items[i].time_ns);
        last = MAX(last, profile->snapshots.items[i].time_ns);
    }
    /* The recorded start counts only if the samples run on the same clock. */
    const bool starts_earlier = !profile->snapshots.count && profile->meta.start_ns &&
                                profile->meta.start_ns < first &&
                                first - profile->meta.start_ns <= profile->meta.duration_ns;
    indexed->start_ns = last == NO_TIME ? NO_TIME : starts_earlier ? profile->meta.start_ns : first;
    indexed->end_ns = last == NO_TIME || last == INT64_MAX ? last : last + 1;
}

static bool has_readings_by_stack(const struct profile *profile) {
    for (size_t i = 0; i < profile->types.count; i++)
        if (profile->types.items[i].is_gauge)
            return profile->samples.time_ns && !profile->snapshots.count;
    return false;
}

/* A later reading of a stack replaces an earlier one, so each stack must have a single node. */
static void merge_twins(struct builder *builder) {
    const struct profile *profile = builder_profile(builder);
    uint32_t *first_twins = allocate_zeroed(profile->nodes.count, sizeof *first_twins);
    struct key_table children = {0};
    for (uint32_t i = 1; i < profile->nodes.count; i++) {
        const struct node node = profile->nodes.items[i];
        uint32_t *first = key_table_pair(&children, first_twins[node.parent], node.frame);
        first_twins[i] = *first = MIN(*first, i);
    }
    builder_move_samples(builder, id_look_up, first_twins);
    key_table_release(&children);
    free(first_twins);
}

static void find_used_frames(struct indexed_profile *indexed) {
    const struct profile *profile = indexed->profile;
    bool *is_used = allocate_zeroed(profile->frames.count, sizeof *is_used);
    for (size_t i = 1; i < profile->nodes.count; i++)
        is_used[profile->nodes.items[i].frame] = true;
    for (size_t i = 0; i < profile->calls.count; i++) {
        const struct recorded_call *call = &profile->calls.items[i];
        is_used[call->callee] = is_used[call->site ? call->site : call->callee] = true;
    }
    indexed->frame_is_used = is_used;
}

static void survey(void *context, size_t part) {
    struct indexed_profile *indexed = context;
    if (part) {
        find_used_frames(indexed);
        find_time_range(indexed);
    } else {
        indexed->cut_samples =
            depth_cap_find(indexed->profile, &indexed->tree, indexed->samples, &indexed->depth_cap);
    }
}

static struct indexed_profile *make_index(struct builder *builder, size_t fewest_to_order) {
    struct indexed_profile *indexed = allocate_zeroed(1, sizeof *indexed);
    const struct profile *profile = builder_profile(builder);
    const size_t count = profile->samples.count;
    builder_forget_stacks(builder);
    series_difference(builder);
    if (has_readings_by_stack(profile))
        merge_twins(builder);
    builder_order_nodes(builder);
    indexed->tree = (struct preorder_tree){profile->nodes.items, (uint32_t)profile->nodes.count};
    struct keyed_id *samples = sort_indexes(profile->samples.node, count);
    if (count >= fewest_to_order) {
        builder_reorder_samples(builder, samples);
        for (uint32_t i = 0; i < count; i++)
            samples[i].id = i;
    }
    indexed->profile = builder_finish(builder);
    indexed->samples = samples;
    indexed->references = 1;
    pthread_mutex_init(&indexed->lock, NULL);
    pool_for_each(2, survey, indexed);
    return indexed;
}

const struct indexed_profile *indexed_profile_new(struct builder *builder) {
    return make_index(builder, SIZE_MAX);
}

const struct indexed_profile *indexed_profile_new_ordered(struct builder *builder) {
    return make_index(builder, FEWEST_SAMPLES_TO_ORDER);
}

const struct indexed_profile *indexed_profile_in_full(const struct indexed_profile *indexed) {
    struct indexed_profile *overview = (struct indexed_profile *)indexed;
    const struct fuller_profile *fuller = indexed->profile->fuller;
    if (!fuller)
        return indexed;
    pool_begin_wait(); /* whoever is making it may need the place */
    pthread_mutex_lock(&overview->lock);
    pool_end_wait();
    if (!overview->in_full)
        overview->in_full = indexed_profile_new_ordered(fuller->make(fuller, indexed->profile));
    pthread_mutex_unlock(&overview->lock);
    return overview->in_full;
}

const struct indexed_profile *indexed_profile_abridge(const struct indexed_profile *overview,
                                                      const bool *ends_part, uint32_t only_type) {
    struct fuller_profile *fuller = overview->profile->fuller;
    return indexed_profile_new(fuller->abridge(fuller, overview->profile, ends_part, only_type));
}

const struct indexed_profile *indexed_profile_retain(const struct indexed_profile *indexed) {
    ((struct indexed_profile *)indexed)->references++;
    return indexed;
}

void indexed_profile_release(const struct indexed_profile *indexed) {
    while (indexed && !--((struct indexed_profile *)indexed)->references) {
        const struct indexed_profile *in_full = indexed->in_full;
        profile_free(indexed->profile);
        free((void *)indexed->samples);
        free((void *)indexed->frame_is_used);
        free((void *)indexed->cut_samples);
        free((void *)indexed);
        indexed = in_full;
    }
}
