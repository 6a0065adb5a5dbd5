#include "formats/pprof/held_stacks.h"

#include "base/paths/order.h"

static void forget_order(struct held_stacks *held) {
    task_stop(&held->sorting);
    free(held->order);
    held->order = NULL;
}

uint32_t held_stacks_add(struct held_stacks *held, const struct span *paths, size_t count,
                         struct buffer *bytes) {
    const size_t first = held->paths.count;
    forget_order(held);
    VECTOR_RESERVE(held->paths, first + count);
    for (size_t i = 0; i < count; i++)
        held->paths.items[held->paths.count++] = paths[i];
    VECTOR_PUSH(held->blocks, bytes->data);
    *bytes = (struct buffer){0};
    return (uint32_t)first;
}

static void sort_held(void *context) {
    struct held_stacks *held = context;
    held->order = paths_order(held->paths.items, held->paths.count);
}

void held_stacks_foresee_end(struct held_stacks *held) {
    held->sorting = (struct task){.run = sort_held, .context = held};
    task_start(&held->sorting);
}

void held_stacks_sort(struct held_stacks *held) {
    task_finish(&held->sorting);
    if (!held->order)
        sort_held(held);
}

void held_stacks_release(struct held_stacks *held) {
    forget_order(held);
    VECTOR_RELEASE(held->paths);
    string_vector_release(&held->blocks);
}
