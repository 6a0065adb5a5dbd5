#include "model/depth_cap.h"

#include "model/tree_slices.h"

/* Go counts inlined frames towards its limit and perf does not, so both depths are kept. */
struct depth {
    uint32_t frames, calls;
};

enum step { STEP_FRAME = 1, STEP_CALL = 2 };

struct measuring {
    const struct profile *profile;
    const struct node *nodes;
    const struct keyed_id *samples;
    uint8_t *steps;         /* by frame */
    uint16_t *frame_counts; /* in the order of `samples` */
    struct depth *deepest;  /* by worker */
};

static struct depth deeper(struct depth a, struct depth b) {
    return (struct depth){MAX(a.frames, b.frames), MAX(a.calls, b.calls)};
}

/* The two depths are the halves of one word, as each node waits for its parent's sum. */
static inline void step_down(const void *context, void *items, uint32_t slot, uint32_t parent_slot,
                             uint32_t node) {
    static const uint64_t gains[] = {[STEP_FRAME] = 1, [STEP_FRAME | STEP_CALL] = 0x100000001};
    const struct measuring *measuring = context;
    uint64_t *depths = items;
    depths[slot] = depths[parent_slot] + gains[measuring->steps[measuring->nodes[node].frame]];
}

static void measure_slice(void *context, struct tree_slice *slice) {
    const struct measuring measuring = *(const struct measuring *)context;
    const uint32_t count = (uint32_t)measuring.profile->samples.count;
    uint64_t *depths = tree_slice_scratch(slice, sizeof *depths);
    struct depth most = measuring.deepest[slice->worker];
    depths[0] = 0;
    tree_slice_carry_down(slice, depths, &measuring, step_down);
    depths += slice->ancestors.count;
    for (uint32_t i = sorted_seek(measuring.samples, 0, count, slice->first);
         i < count && measuring.samples[i].key < slice->end; i++) {
        const uint64_t both = depths[measuring.samples[i].key - slice->first];
        most = deeper(most, (struct depth){(uint32_t)both, (uint32_t)(both >> 32)});
        measuring.frame_counts[i] = (uint16_t)both;
    }
    measuring.deepest[slice->worker] = most;
}

static struct depth measure_depths(struct measuring *measuring, const struct preorder_tree *tree) {
    const uint32_t frame_count = measuring->profile->frames.count;
    const size_t workers = tree_pass_workers(tree, 0);
    measuring->steps = allocate_zeroed(frame_count, sizeof *measuring->steps);
    for (uint32_t i = 0; i < frame_count; i++) {
        const struct frame *frame = profile_frame(measuring->profile, i);
        if (frame->kind != FRAME_THREAD && !frame_is_filler(frame))
            measuring->steps[i] = STEP_FRAME | (frame->inlined ? 0 : STEP_CALL);
    }
    measuring->frame_counts = allocate(measuring->profile->samples.count, sizeof(uint16_t));
    measuring->deepest = allocate_zeroed(workers, sizeof *measuring->deepest);
    tree_pass_run(tree, (struct tree_pass){measure_slice, measuring, .workers = workers});
    struct depth deepest = {0};
    for (size_t i = 0; i < workers; i++)
        deepest = deeper(deepest, measuring->deepest[i]);
    free(measuring->deepest);
    return deepest;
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

/* The samples below a node that is the second frame of their stacks. */
struct beginning {
    uint32_t functions; /* an id for those two */
    uint32_t first, end;
};
typedef VECTOR(struct beginning) beginning_vector;

static uint32_t number_functions(const struct measuring *measuring, uint32_t node,
                                 struct intern_table *pairs) {
    const struct node *nodes = measuring->nodes;
    const struct frame *first = profile_frame(measuring->profile, nodes[nodes[node].parent].frame);
    const struct frame *second = profile_frame(measuring->profile, nodes[node].frame);
    const uint64_t pair[] = {first->name, first->name ? 0 : first->address, second->name,
                             second->name ? 0 : second->address};
    return intern(pairs, pair, sizeof pair);
}

static beginning_vector find_beginnings(const struct measuring *measuring) {
    const struct node *nodes = measuring->nodes;
    const uint32_t count = (uint32_t)measuring->profile->samples.count;
    beginning_vector beginnings = {0};
    struct intern_table pairs = {0};
    for (uint32_t node = 1, first_frame_end = 0, end = 0; node < nodes[0].end;) {
        const bool counts = measuring->steps[nodes[node].frame] != 0;
        if (!counts || node >= first_frame_end) {
            first_frame_end = counts ? nodes[node].end : first_frame_end;
            node++;
            continue;
        }
        const uint32_t first = sorted_seek(measuring->samples, end, count, node);
        end = sorted_seek(measuring->samples, first, count, nodes[node].end);
        VECTOR_PUSH(beginnings,
                    (struct beginning){number_functions(measuring, node, &pairs), first, end});
        node = nodes[node].end;
    }
    intern_release(&pairs);
    return beginnings;
}

static uint64_t *mark_cut(const struct measuring *measuring, uint32_t cap) {
    beginning_vector beginnings = find_beginnings(measuring);
    bool *begins_whole_stack = allocate_zeroed(beginnings.count, sizeof *begins_whole_stack);
    for (size_t i = 0; i < beginnings.count; i++) {
        const struct beginning beginning = beginnings.items[i];
        bool *is_whole = &begins_whole_stack[beginning.functions];
        for (uint32_t at = beginning.first; !*is_whole && at < beginning.end; at++)
            *is_whole = measuring->frame_counts[at] < cap;
    }
    uint64_t *cut = NULL;
    for (size_t i = 0; i < beginnings.count; i++) {
        const struct beginning beginning = beginnings.items[i];
        for (uint32_t at = beginning.first;
             !begins_whole_stack[beginning.functions] && at < beginning.end; at++) {
            cut = cut ? cut : bit_set_new(measuring->profile->samples.count);
            bit_set_add(cut, measuring->samples[at].id);
        }
    }
    free(begins_whole_stack);
    VECTOR_RELEASE(beginnings);
    return cut;
}

uint64_t *depth_cap_find(const struct profile *profile, const struct preorder_tree *tree,
                         const struct keyed_id *samples, uint32_t *cap) {
    *cap = 0;
    if (profile->meta.has_estimated_stacks)
        return NULL;
    struct measuring measuring = {.profile = profile, .nodes = tree->nodes, .samples = samples};
    *cap = likely_cap(profile, measure_depths(&measuring, tree));
    uint64_t *cut = *cap ? mark_cut(&measuring, *cap) : NULL;
    if (!cut)
        *cap = 0;
    free(measuring.steps);
    free(measuring.frame_counts);
    return cut;
}
