#include "query/own_code.h"

uint8_t *origins_new(const struct functions *functions, const char *pattern, struct error *error) {
    bool *matches = pattern ? functions_match(functions, pattern, error) : NULL;
    if (pattern && !matches) {
        error_prepend(error, "own");
        return NULL;
    }
    uint8_t *origins = allocate(functions->all.count, sizeof *origins);
    for (size_t i = 0; i < functions->all.count; i++) {
        const enum origin guess = functions->all.items[i].origin;
        origins[i] = (uint8_t)(!matches     ? guess
                               : matches[i] ? ORIGIN_OWN
                                            : MAX(guess, ORIGIN_LIBRARY));
    }
    free(matches);
    return origins;
}

static void add_origin_roots(struct filtered_run *filtered) {
    const uint32_t count = filtered->tree.count;
    const uint32_t frame_count = filtered->profile->frames.count;
    struct node *nodes = allocate((size_t)count + ORIGIN_COUNT, sizeof *nodes);
    memcpy(nodes, filtered->tree.nodes, count * sizeof *nodes);
    for (uint32_t origin = 0; origin < ORIGIN_COUNT; origin++)
        nodes[count + origin] = (struct node){0, frame_count + origin, count + origin + 1};
    nodes[0].end = count + ORIGIN_COUNT;
    uint8_t *states = allocate_zeroed(nodes[0].end, sizeof *states);
    if (filtered->states)
        memcpy(states, filtered->states, count);
    free(filtered->states);
    filtered->states = states;
    filtered_run_replace_tree(filtered, (struct preorder_tree){nodes, nodes[0].end});
}

void own_code_keep(struct filtered_run *filtered, struct named_frames frames,
                   const uint8_t *origins) {
    const uint32_t count = filtered->tree.count;
    const uint32_t frame_count = filtered->profile->frames.count;
    uint8_t *frame_origins = allocate(frame_count, sizeof *frame_origins);
    for (uint32_t i = 0; i < frame_count; i++)
        frame_origins[i] = origins[functions_sighting(frames.functions, frames.run, i)->function];
    add_origin_roots(filtered);
    /* By node: own if its stack has such a frame; ORIGIN_COUNT if it has no frame at all. */
    uint8_t *stack_origins = allocate(count, sizeof *stack_origins);
    stack_origins[0] = ORIGIN_COUNT;
    for (uint32_t node = 1; node < count; node++) {
        const struct node at = filtered->tree.nodes[node];
        const uint8_t above = stack_origins[at.parent];
        const bool counts = above != ORIGIN_OWN && !(filtered->states[node] & NODE_HIDDEN);
        stack_origins[node] = counts ? frame_origins[at.frame] : above;
        filtered->states[node] |= frame_origins[at.frame] == ORIGIN_OWN ? 0 : NODE_HIDDEN;
    }
    struct keyed_id *entries = filtered_run_own_entries(filtered);
    for (uint32_t i = 0; i < filtered->count; i++) {
        const uint8_t origin = stack_origins[entries[i].key];
        if (origin != ORIGIN_OWN && origin != ORIGIN_COUNT)
            entries[i].key = count + origin;
    }
    sort_by_key(entries, filtered->count);
    free(stack_origins);
    free(frame_origins);
}
