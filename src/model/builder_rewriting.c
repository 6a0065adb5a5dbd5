/* The part of model/builder.h that rewrites what has been added. */
#include "base/pool.h"
#include "model/builder.h"
#include "model/builder_state.h"
#include "model/preorder_tree.h"

enum { FETCH_AHEAD = 24 };

void builder_replace_frames(struct builder *builder,
                            uint32_t (*replace)(void *context, uint32_t key), void *context) {
    struct node *nodes = (struct node *)builder->profile->nodes.items;
    builder_forget_stacks(builder); /* they are known by their keys */
    for (size_t i = 1; i < builder->profile->nodes.count; i++)
        nodes[i].frame = replace(context, nodes[i].frame);
}

void builder_move_samples(struct builder *builder, uint32_t (*move)(void *context, uint32_t node),
                          void *context) {
    struct samples *samples = &builder->profile->samples;
    uint32_t *nodes = samples_nodes(samples);
    for (size_t i = 0; i < samples->count; i++)
        nodes[i] = move(context, nodes[i]);
}

void builder_relabel_samples(struct builder *builder,
                             uint32_t (*relabel)(void *context, uint32_t node, uint32_t labels),
                             void *context) {
    struct samples *samples = &builder->profile->samples;
    uint32_t *labels = samples_labels(samples);
    for (size_t i = 0; i < samples->count; i++)
        labels[i] = relabel(context, samples->node[i], labels[i]);
}

static void rebuild_nodes_of(struct builder *builder, const struct frame_expansion *expansion,
                             uint32_t *nodes, size_t count) {
    struct profile *profile = builder->profile;
    builder_forget_stacks(builder);
    const struct preorder_tree tree = preorder_tree_adopt(
        (struct node *)profile->nodes.items, profile->nodes.count, expansion, nodes, count);
    profile->nodes.items = tree.nodes;
    profile->nodes.count = profile->nodes.capacity = tree.count;
}

static void rebuild_nodes(struct builder *builder, const struct frame_expansion *expansion) {
    struct samples *samples = &builder->profile->samples;
    rebuild_nodes_of(builder, expansion, samples_nodes(samples), samples->count);
}

void builder_order_nodes_of(struct builder *builder, uint32_t *nodes, size_t count) {
    rebuild_nodes_of(builder, NULL, nodes, count);
}

void builder_order_nodes(struct builder *builder) {
    if (builder->profile->nodes.items[0].end != builder->profile->nodes.count)
        rebuild_nodes(builder, NULL);
}

struct keying {
    struct node *nodes;
    const uint32_t *range_of_key;
};

static void replace_keys(void *context, size_t first, size_t end) {
    const struct keying keying = *(const struct keying *)context;
    for (size_t i = MAX(first, 1); i < end; i++)
        keying.nodes[i].frame = keying.range_of_key[keying.nodes[i].frame];
}

/* Keys are asked for in order, as the reader's own tables mostly are. */
void builder_expand_frames(struct builder *builder,
                           struct frame_list (*expand)(void *context, uint32_t key),
                           void *context) {
    struct node *nodes = (struct node *)builder->profile->nodes.items;
    const size_t count = builder->profile->nodes.count;
    id_vector range_of_key = {0}; /* at first, 1 for those that are used */
    VECTOR(struct frame_range) ranges = {0};
    id_vector frames = {0};
    VECTOR_RESERVE(frames, 1);
    for (size_t i = 1; i < count; i++)
        *(nodes[i].frame < range_of_key.count ? &range_of_key.items[nodes[i].frame]
                                              : id_vector_slot(&range_of_key, nodes[i].frame)) = 1;
    for (uint32_t key = 0; key < range_of_key.count; key++) {
        if (!range_of_key.items[key])
            continue;
        const struct frame_list list = expand(context, key);
        range_of_key.items[key] = (uint32_t)ranges.count;
        VECTOR_PUSH(ranges, (struct frame_range){(uint32_t)frames.count, (uint32_t)list.count});
        for (size_t i = 0; i < list.count; i++)
            VECTOR_PUSH(frames, list.frames[i]);
    }
    pool_for_ranges(count, replace_keys, &(struct keying){nodes, range_of_key.items});
    VECTOR_RELEASE(range_of_key);
    rebuild_nodes(builder,
                  &(struct frame_expansion){ranges.items, ranges.count, frames.items, NULL});
    VECTOR_RELEASE(ranges);
    VECTOR_RELEASE(frames);
}

/* Neighbours in a binary share their names and debug information, so work on them in this order
 * stays in the cache. The upper half of an address seldom differs within a mapping. */
static struct keyed_id *order_by_address(const struct profile *profile) {
    const uint32_t count = profile->frames.count;
    struct keyed_id *order = allocate(count, sizeof *order);
    uint32_t *mappings = allocate(count, sizeof *mappings);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (struct keyed_id){(uint32_t)profile_frame(profile, i)->address, i};
        mappings[i] = profile_frame(profile, i)->mapping;
    }
    sort_by_key(order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i].key = mappings[order[i].id];
    sort_by_key(order, count);
    free(mappings);
    return order;
}

struct rewriting {
    struct builder *builder;
    struct frame_rewriter rewriter;
    struct profile old;
    struct frame_range *ranges;
    uint32_t *frames; /* that the ranges are of */
};

static void count_ranges(struct rewriting *rewriting) {
    const struct frame_rewriter *rewriter = &rewriting->rewriter;
    uint32_t total = 0;
    for (uint32_t id = 0; id < rewriting->old.frames.count; id++) {
        const uint32_t count =
            rewriter->count(rewriter->context, id, profile_frame(&rewriting->old, id));
        rewriting->ranges[id] = (struct frame_range){total, count};
        if (__builtin_add_overflow(total, count, &total))
            memory_exhausted();
    }
    rewriting->frames = allocate(total, sizeof *rewriting->frames);
}

static void rewrite_all(void *context) {
    struct rewriting *rewriting = context;
    const struct frame_rewriter *rewriter = &rewriting->rewriter;
    const struct profile *old = &rewriting->old;
    struct frame_range *ranges = rewriting->ranges;
    uint32_t *counted_frames = rewriting->frames; /* NULL unless the ranges are known already */
    const uint32_t count = old->frames.count;
    struct keyed_id *order = order_by_address(old);
    id_vector frames = {0};
    VECTOR_RESERVE(frames, 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = order[i].id;
        const uint32_t first = (uint32_t)frames.count;
        if (i + FETCH_AHEAD < count) {
            const struct frame *ahead = profile_frame(old, order[i + FETCH_AHEAD].id);
            __builtin_prefetch(&ranges[order[i + FETCH_AHEAD].id]);
            __builtin_prefetch(ahead);
            __builtin_prefetch(&ahead->inlined);
        }
        rewriter->rewrite(rewriter->context, rewriting->builder, id, *profile_frame(old, id),
                          &frames);
        for (size_t at = first; old->joined_inputs && at < frames.count; at++)
            builder_note_frame_inputs(rewriting->builder, frames.items[at],
                                      profile_frame_inputs(old, id));
        if (!counted_frames)
            ranges[id] = (struct frame_range){first, (uint32_t)frames.count - first};
        for (; counted_frames && frames.count; frames.count--)
            counted_frames[ranges[id].first + frames.count - 1] = VECTOR_LAST(frames);
    }
    if (counted_frames)
        VECTOR_RELEASE(frames);
    else
        rewriting->frames = frames.items;
    free(order);
}

void builder_rewrite_frames(struct builder *builder, struct frame_rewriter rewriter) {
    struct profile *profile = builder->profile;
    const uint32_t count = profile->frames.count;
    struct frame_range *ranges = allocate(count, sizeof *ranges);
    struct rewriting rewriting = {builder, rewriter, *profile, .ranges = ranges};
    struct task filling = {.run = rewrite_all, .context = &rewriting};
    builder_forget_stacks(builder);
    profile->frames = (struct frame_table){0};
    memset(&profile->frame_inputs, 0, sizeof profile->frame_inputs);
    profile->joined_inputs = 0;
    builder_add_frame(builder, (struct frame){0});
    if (rewriter.count) {
        count_ranges(&rewriting);
        task_start(&filling);
    } else {
        rewrite_all(&rewriting);
    }
    rebuild_nodes(builder, &(struct frame_expansion){ranges, count, rewriting.frames, &filling});
    profile->joined_inputs = rewriting.old.joined_inputs;
    frame_table_release(&rewriting.old.frames);
    VECTOR_RELEASE(rewriting.old.frame_inputs);
    for (size_t i = 0; i < profile->calls.count; i++) {
        struct recorded_call *call = &profile->calls.items[i];
        call->site = frame_range_outermost(ranges[call->site], rewriting.frames);
        call->callee = frame_range_outermost(ranges[call->callee], rewriting.frames);
    }
    free(ranges);
    free(rewriting.frames);
}

void builder_retag_samples(struct builder *builder,
                           struct sample_tags (*retag)(void *context, struct sample_tags tags),
                           void *context) {
    struct samples *samples = &builder->profile->samples;
    uint32_t *labels = samples_labels(samples);
    bool has_times = false;
    for (size_t i = 0; i < samples->count; i++) {
        const struct sample_tags tags =
            retag(context, (struct sample_tags){labels[i], samples_time(samples, i)});
        labels[i] = tags.labels;
        has_times |= tags.time_ns != NO_TIME;
        if (has_times || samples->time_ns)
            samples_times(samples)[i] = tags.time_ns;
    }
    if (has_times)
        return;
    free((void *)samples->time_ns);
    samples->time_ns = NULL;
}

void builder_reorder_samples(struct builder *builder, const struct keyed_id *order) {
    samples_reorder(&builder->profile->samples, order);
}
