#include "model/depth_cap.h"

#include <pthread.h>

/* Go counts inlined frames towards its limit and perf does not, so both depths are kept. */
struct depth {
    uint16_t frames, calls;
};

struct measuring {
    const struct node *nodes;
    const struct depth *steps; /* by frame */
    struct depth *depths;
    pthread_mutex_t lock;
    struct depth deepest;
};

static struct depth deeper(struct depth a, struct depth b) {
    return (struct depth){MAX(a.frames, b.frames), MAX(a.calls, b.calls)};
}

/* A depth that wraps round has been at UINT16_MAX, which rules any cap out. */
static void measure_range(void *context, uint32_t first, uint32_t end) {
    struct measuring *measuring = context;
    const struct node *nodes = measuring->nodes;
    struct depth *depths = measuring->depths;
    struct depth most = {0};
    for (uint32_t node = first; node < end; node++) {
        const struct depth above = depths[nodes[node].parent];
        const struct depth step = measuring->steps[nodes[node].frame];
        depths[node] = (struct depth){(uint16_t)(above.frames + step.frames),
                                      (uint16_t)(above.calls + step.calls)};
        most = deeper(most, depths[node]);
    }
    pthread_mutex_lock(&measuring->lock);
    measuring->deepest = deeper(measuring->deepest, most);
    pthread_mutex_unlock(&measuring->lock);
}

static struct depth *measure_depths(const struct profile *profile, const struct preorder_tree *tree,
                                    struct depth *deepest) {
    const uint32_t frame_count = intern_count(&profile->frames);
    struct depth *steps = allocate(frame_count, sizeof *steps);
    for (uint32_t i = 0; i < frame_count; i++) {
        const struct frame *frame = profile_frame(profile, i);
        const bool counts = frame->kind != FRAME_THREAD && !frame_is_filler(frame);
        steps[i] = (struct depth){counts, counts && !frame->inlined};
    }
    struct depth *depths = allocate(tree->count, sizeof *depths);
    struct measuring measuring = {tree->nodes, steps, depths, PTHREAD_MUTEX_INITIALIZER, {0}};
    depths[0] = (struct depth){0};
    preorder_tree_descend(tree, measure_range, &measuring);
    free(steps);
    *deepest = measuring.deepest;
    return depths;
}

static uint32_t likely_cap(const struct profile *profile, struct depth deepest) {
    static const uint32_t usual_caps[] = {32, 64, 127, 128, 256, 512, 1024, 2048};
    uint32_t cap = profile->meta.depth_cap;
    /* Only Go's heap profiles stop at 32; elsewhere so shallow a stack is more likely whole. */
    const size_t first =
        span_starts_with(profile_string(profile, profile->meta.format), "pprof") ? 0 : 1;
    for (size_t i = first; !cap && i < COUNT_OF(usual_caps); i++)
        if (deepest.calls <= usual_caps[i])
            cap = usual_caps[i];
    return deepest.frames >= cap && deepest.frames < UINT16_MAX ? cap : 0;
}

/* Numbers the first two functions of stacks, for nodes visited in order. */
struct beginnings {
    const struct profile *profile;
    const struct preorder_tree *tree;
    const struct depth *depths;
    struct intern_table pairs;
    uint32_t next_node; /* the search for the second frame goes on from here */
    uint32_t end, id;   /* of the last second frame found */
};

static uint32_t beginning_of(struct beginnings *beginnings, uint32_t node) {
    const struct node *nodes = beginnings->tree->nodes;
    if (node < beginnings->end)
        return beginnings->id;
    uint32_t at = beginnings->next_node;
    while (beginnings->depths[at].frames < 2 || nodes[at].end <= node)
        at = nodes[at].end <= node ? nodes[at].end : at + 1;
    const struct frame *first = profile_frame(beginnings->profile, nodes[nodes[at].parent].frame);
    const struct frame *second = profile_frame(beginnings->profile, nodes[at].frame);
    const uint64_t pair[] = {first->name, first->name ? 0 : first->address, second->name,
                             second->name ? 0 : second->address};
    beginnings->next_node = beginnings->end = nodes[at].end;
    return beginnings->id = intern(&beginnings->pairs, pair, sizeof pair);
}

static uint64_t *mark_cut(struct beginnings *beginnings, const struct keyed_id *samples,
                          uint32_t cap) {
    const size_t count = beginnings->profile->samples.count;
    id_vector begins_whole_stack = {0};
    VECTOR(struct keyed_id) suspects = {0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t frames = beginnings->depths[samples[i].key].frames;
        if (frames < 2)
            continue;
        const uint32_t beginning = beginning_of(beginnings, samples[i].key);
        if (frames < cap)
            *id_vector_slot(&begins_whole_stack, beginning) = 1;
        else
            VECTOR_PUSH(suspects, (struct keyed_id){beginning, samples[i].id});
    }
    uint64_t *cut = NULL;
    for (size_t i = 0; i < suspects.count; i++) {
        if (*id_vector_slot(&begins_whole_stack, suspects.items[i].key))
            continue;
        if (!cut)
            cut = bit_set_new(count);
        bit_set_add(cut, suspects.items[i].id);
    }
    VECTOR_RELEASE(begins_whole_stack);
    VECTOR_RELEASE(suspects);
    return cut;
}

uint64_t *depth_cap_find(const struct profile *profile, const struct preorder_tree *tree,
                         const struct keyed_id *samples, uint32_t *cap) {
    *cap = 0;
    if (profile->meta.has_estimated_stacks)
        return NULL;
    struct depth deepest;
    struct depth *depths = measure_depths(profile, tree, &deepest);
    struct beginnings beginnings = {.profile = profile, .tree = tree, .depths = depths};
    *cap = likely_cap(profile, deepest);
    uint64_t *cut = *cap ? mark_cut(&beginnings, samples, *cap) : NULL;
    if (!cut)
        *cap = 0;
    intern_release(&beginnings.pairs);
    free(depths);
    return cut;
}
