#include "query/filter/stack_filter.h"

#include "base/pool.h"
#include "model/tree_slices.h"

/* A bit of the state that each pass uses for what it learnt on the way down. */
enum { NODE_MARKED = 1 << 2 };

struct filtering {
    const struct node *nodes;
    uint32_t count;
    struct named_frames frames;
    uint8_t *states;
    uint32_t *new_end;
    bool *hidden_frames;
};

static void add_state(const struct filtering *filtering, uint32_t first, uint32_t end,
                      uint8_t state) {
    const uint64_t eight = state * UINT64_C(0x0101010101010101);
    uint8_t *states = filtering->states;
    uint32_t node = state ? first : end;
    for (uint64_t word = 0; end - node >= sizeof word; node += sizeof word) {
        memcpy(&word, states + node, sizeof word);
        word |= eight;
        memcpy(states + node, &word, sizeof word);
    }
    for (; node < end; node++)
        states[node] |= state;
}

/* Gives `inside` to the subtrees of the outermost visible matches, and `outside` to all else. */
static void divide_at_matches(const struct filtering *filtering, const bool *matches,
                              uint8_t inside, uint8_t outside) {
    enum { FETCH_AHEAD = 16 };
    const struct node *nodes = filtering->nodes;
    id_vector found = tree_find_outermost(&(struct preorder_tree){nodes, filtering->count}, matches,
                                          filtering->states, NODE_HIDDEN);
    uint32_t outside_from = 0;
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t node = found.items[i];
        __builtin_prefetch(&nodes[found.items[MIN(i + FETCH_AHEAD, found.count - 1)]]);
        add_state(filtering, outside_from, node, outside);
        add_state(filtering, node, nodes[node].end, inside);
        outside_from = nodes[node].end;
    }
    add_state(filtering, outside_from, filtering->count, outside);
    VECTOR_RELEASE(found);
}

static void hide_nodes(void *context, size_t first, size_t end) {
    const struct filtering filtering = *(const struct filtering *)context;
    for (size_t node = MAX(first, 1); node < end; node++) {
        tree_foresee(filtering.nodes, node);
        filtering.states[node] |=
            filtering.hidden_frames[filtering.nodes[node].frame] ? NODE_HIDDEN : 0;
    }
}

static void hide_frames(struct filtering *filtering, const bool *matches, bool hide_if) {
    const uint32_t count = named_frames_profile(filtering->frames)->frames.count;
    if (!filtering->hidden_frames)
        filtering->hidden_frames = allocate_zeroed(count, sizeof *filtering->hidden_frames);
    for (uint32_t i = 0; i < count; i++)
        filtering->hidden_frames[i] |= matches[i] == hide_if;
    pool_for_ranges(filtering->count, hide_nodes, filtering);
}

/* Rejects the stacks that have no visible frame. */
static void reject_empty(const struct filtering *filtering) {
    for (uint32_t node = 0; node < filtering->count;) {
        if (node && !(filtering->states[node] & NODE_HIDDEN))
            node = filtering->nodes[node].end;
        else
            filtering->states[node++] |= NODE_REJECTED;
    }
}

static void prune(struct filtering *filtering, const bool *matches) {
    uint32_t *earlier = filtering->new_end;
    uint32_t *last_match = allocate(filtering->count, sizeof *last_match);
    last_match[0] = 0;
    for (uint32_t node = 1; node < filtering->count; node++) {
        const bool is_match =
            matches[filtering->nodes[node].frame] && !(filtering->states[node] & NODE_HIDDEN);
        last_match[node] = is_match ? node : last_match[filtering->nodes[node].parent];
    }
    /* Backwards, so that an ancestor's entry is still its last match when it is read. */
    for (uint32_t node = filtering->count; node--;) {
        const uint32_t end = earlier ? earlier[node] : node;
        last_match[node] = last_match[end] ? last_match[end] : end;
    }
    free(earlier);
    filtering->new_end = last_match;
}

/* Matches at the root end are spared, so that a stack never vanishes. */
static void drop_frames(const struct filtering *filtering, const bool *matches) {
    uint8_t *states = filtering->states;
    for (uint32_t node = 1; node < filtering->count;) {
        const struct node *at = &filtering->nodes[node];
        if (matches[at->frame] && states[at->parent] & NODE_MARKED) {
            add_state(filtering, node, at->end, NODE_HIDDEN);
            node = at->end;
        } else {
            states[node++] |= matches[at->frame] ? 0 : NODE_MARKED;
        }
    }
}

/* As in pprof, a producer's bad pattern drops nothing. */
static void apply_drop_frames(const struct filtering *filtering) {
    const struct profile *profile = named_frames_profile(filtering->frames);
    struct error ignored;
    bool *drops = frames_match(filtering->frames, profile_text(profile, profile->meta.drop_frames),
                               MATCH_BARE_NAME, &ignored);
    bool *keeps = frames_match(
        filtering->frames,
        profile->meta.keep_frames ? profile_text(profile, profile->meta.keep_frames) : "(?!)",
        MATCH_BARE_NAME, &ignored);
    if (drops && keeps) {
        for (uint32_t i = 0; i < profile->frames.count; i++)
            drops[i] &= !keeps[i];
        drop_frames(filtering, drops);
    }
    free(drops);
    free(keeps);
}

/* An inlined frame stays if a filter removed the function that it was inlined into. */
static void hide_inlined(const struct filtering *filtering) {
    const struct profile *profile = named_frames_profile(filtering->frames);
    uint8_t *states = filtering->states;
    for (uint32_t node = 1; node < filtering->count; node++) {
        const struct node *at = &filtering->nodes[node];
        const bool has_host =
            profile_frame(profile, at->frame)->inlined && states[at->parent] & NODE_MARKED;
        const bool is_host = !(states[node] & NODE_HIDDEN);
        states[node] =
            (uint8_t)((states[node] & ~NODE_MARKED) | (has_host || is_host ? NODE_MARKED : 0) |
                      (has_host ? NODE_HIDDEN : 0));
    }
}

static bool apply_filter(struct filtering *filtering, const struct filter *filter,
                         struct error *error) {
    bool *matches =
        frames_match(filtering->frames, filter->text,
                     filter->kind == FILTER_PRUNE_FROM ? MATCH_NAME : MATCH_WHOLE_FRAME, error);
    if (!matches)
        return error_wrap(error, "%s", filter_names[filter->kind]);
    switch (filter->kind) {
    case FILTER_FOCUS:
        divide_at_matches(filtering, matches, 0, NODE_REJECTED);
        break;
    case FILTER_IGNORE:
        divide_at_matches(filtering, matches, NODE_REJECTED, 0);
        break;
    case FILTER_SHOW_FROM:
        divide_at_matches(filtering, matches, 0, NODE_REJECTED | NODE_HIDDEN);
        break;
    case FILTER_PRUNE_FROM:
        prune(filtering, matches);
        break;
    default:
        hide_frames(filtering, matches, filter->kind == FILTER_HIDE);
        break;
    }
    if (filter->kind != FILTER_PRUNE_FROM)
        reject_empty(filtering);
    free(matches);
    return true;
}

bool stack_filter_apply(const struct preorder_tree *tree, struct named_frames frames,
                        const filter_vector *filters, bool no_inlines,
                        struct stack_filter_result *result, struct error *error) {
    *result = (struct stack_filter_result){0};
    bool is_needed = named_frames_profile(frames)->meta.drop_frames || no_inlines;
    for (size_t i = 0; i < filters->count; i++)
        is_needed |= filters->items[i].kind < FILTER_WHERE;
    if (!is_needed)
        return true;
    struct filtering filtering = {tree->nodes, tree->count, frames,
                                  .states = allocate_table(tree->count, 1)};
    if (named_frames_profile(frames)->meta.drop_frames)
        apply_drop_frames(&filtering);
    bool ok = true;
    for (enum filter_kind kind = FILTER_FOCUS; kind < FILTER_WHERE; kind++)
        for (size_t i = 0; ok && i < filters->count; i++)
            if (filters->items[i].kind == kind)
                ok = apply_filter(&filtering, &filters->items[i], error);
    if (ok && no_inlines)
        hide_inlined(&filtering);
    if (ok) {
        *result = (struct stack_filter_result){filtering.states, filtering.new_end,
                                               filtering.hidden_frames};
    } else {
        free(filtering.states);
        free(filtering.new_end);
        free(filtering.hidden_frames);
    }
    return ok;
}
