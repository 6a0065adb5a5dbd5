#include "base/paths/trail.h"

struct trail_step {
    struct path_step step;
    uint32_t node;
    uint32_t first_left; /* where its own children start among those that were left */
};

struct left_child {
    uint32_t number, node;
    uint32_t hidden_plus_one; /* an earlier one with that number */
    bool has_children;
};

uint32_t path_trail_back_to(struct path_trail *trail, size_t length) {
    while (trail->depth && trail->steps.items[trail->depth - 1].step.end > length)
        trail->depth--;
    return trail->depth ? trail->steps.items[trail->depth - 1].node : 0;
}

static void leave_child(struct path_trail *trail) {
    const struct trail_step child = trail->steps.items[trail->depth];
    for (; trail->left.count > child.first_left; trail->left.count--)
        trail->left_plus_one.items[VECTOR_LAST(trail->left).number] =
            VECTOR_LAST(trail->left).hidden_plus_one;
    uint32_t *last = id_vector_slot(&trail->left_plus_one, child.step.number);
    const bool has_children = trail->steps.count > trail->depth + 1;
    VECTOR_PUSH(trail->left,
                (struct left_child){child.step.number, child.node, *last, has_children});
    *last = (uint32_t)trail->left.count;
    trail->steps.count = trail->depth;
}

/* An earlier child of the step that the trail is at; NULL if it had none of that number. */
static const struct left_child *find_left(const struct path_trail *trail, uint32_t number) {
    const uint32_t first = trail->depth ? trail->steps.items[trail->depth - 1].first_left : 0;
    const uint32_t last =
        number < trail->left_plus_one.count ? trail->left_plus_one.items[number] : 0;
    return last > first ? &trail->left.items[last - 1] : NULL;
}

uint32_t *path_trail_take(struct path_trail *trail, struct path_step step) {
    uint32_t node = PATH_TRAIL_NEW;
    if (trail->depth < trail->steps.count) {
        struct trail_step *child = &trail->steps.items[trail->depth];
        if (child->step.number == step.number) {
            child->step = step;
            trail->depth++;
            return &child->node;
        }
        leave_child(trail);
        /* Sorted as text, "a;b" and "a;b;d" have "a;b.c" between them, so a leaf may come again. */
        const struct left_child *earlier = find_left(trail, step.number);
        if (earlier && earlier->has_children)
            return NULL;
        node = earlier ? earlier->node : node;
    }
    VECTOR_PUSH(trail->steps, (struct trail_step){step, node, (uint32_t)trail->left.count});
    return &trail->steps.items[trail->depth++].node;
}

void path_trail_release(struct path_trail *trail) {
    VECTOR_RELEASE(trail->steps);
    VECTOR_RELEASE(trail->left);
    VECTOR_RELEASE(trail->left_plus_one);
    trail->depth = 0;
}
