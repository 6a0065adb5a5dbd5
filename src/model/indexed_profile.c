#include "model/indexed_profile.h"

#include "base/pool.h"
#include "model/depth_cap.h"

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
    const bool starts_earlier = !profile->snapshots.count && profile->start_ns &&
                                profile->start_ns < first &&
                                first - profile->start_ns <= profile->duration_ns;
    indexed->start_ns = last == NO_TIME ? NO_TIME : starts_earlier ? profile->start_ns : first;
    indexed->end_ns = last == NO_TIME || last == INT64_MAX ? last : last + 1;
}

struct indexed_profile *indexed_profile_new(struct profile *profile) {
    struct indexed_profile *indexed = allocate_zeroed(1, sizeof *indexed);
    indexed->profile = profile;
    indexed->references = 1;
    profile_finish(profile);
    uint32_t *place =
        preorder_tree_build(&indexed->tree, profile->nodes.items, profile->nodes.count);
    indexed->samples = allocate(profile->samples.count, sizeof *indexed->samples);
    for (uint32_t i = 0; i < profile->samples.count; i++)
        indexed->samples[i] = (struct keyed_id){place[profile->samples.node[i]], i};
    free(place);
    sort_by_key(indexed->samples, profile->samples.count);
    indexed->frame_is_used = allocate_zeroed(intern_count(&profile->frames), sizeof(bool));
    for (size_t i = 1; i < profile->nodes.count; i++)
        indexed->frame_is_used[profile->nodes.items[i].frame] = true;
    find_time_range(indexed);
    indexed->is_cut =
        depth_cap_find(profile, &indexed->tree, indexed->samples, &indexed->depth_cap);
    return indexed;
}

static inline void *gathered(void *column, size_t size, const struct keyed_id *order,
                             size_t count) {
    if (!column)
        return NULL;
    char *result = allocate(count, size);
    for (size_t i = 0; i < count; i++)
        memcpy(result + i * size, (const char *)column + order[i].id * size, size);
    free(column);
    return result;
}

static void order_column(void *context, size_t column) {
    struct indexed_profile *indexed = context;
    struct samples *samples = &indexed->profile->samples;
    const struct keyed_id *order = indexed->samples;
    if (column < samples->values.count)
        samples->values.items[column] =
            gathered(samples->values.items[column], sizeof(int64_t), order, samples->count);
    else if (column == samples->values.count)
        samples->time_ns = gathered(samples->time_ns, sizeof(int64_t), order, samples->count);
    else if (column == samples->values.count + 1)
        samples->node = gathered(samples->node, sizeof(uint32_t), order, samples->count);
    else if (column == samples->values.count + 2)
        samples->labels = gathered(samples->labels, sizeof(uint32_t), order, samples->count);
    else
        indexed->is_cut = gathered(indexed->is_cut, sizeof(bool), order, samples->count);
}

void indexed_profile_order_samples(struct indexed_profile *indexed) {
    struct samples *samples = &indexed->profile->samples;
    if (samples->count < FEWEST_SAMPLES_TO_ORDER)
        return;
    pool_for_each(samples->values.count + 4, order_column, indexed);
    samples->capacity = samples->count;
    for (uint32_t i = 0; i < samples->count; i++)
        indexed->samples[i].id = i;
}

struct indexed_profile *indexed_profile_retain(struct indexed_profile *indexed) {
    indexed->references++;
    return indexed;
}

void indexed_profile_release(struct indexed_profile *indexed) {
    if (!indexed || --indexed->references)
        return;
    profile_free(indexed->profile);
    free(indexed->tree.nodes);
    free(indexed->samples);
    free(indexed->frame_is_used);
    free(indexed->is_cut);
    free(indexed);
}
