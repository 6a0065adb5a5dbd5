#include "model/node_expansion.h"

#include "base/pool.h"

enum { PART_NODES = 1 << 16, FETCH_AHEAD = 48 };

struct filling {
    const struct node_expansion *expansion;
    id_vector first_ids; /* by part */
};

static void fill_part(void *context, size_t part) {
    const struct filling *filling = context;
    const struct node_expansion expansion = *filling->expansion;
    const size_t end = MIN((part + 1) * PART_NODES + 1, expansion.old_count);
    uint32_t next = filling->first_ids.items[part];
    for (size_t i = part * PART_NODES + 1; i < end; i++) {
        if (i + FETCH_AHEAD < end)
            __builtin_prefetch(&expansion.new_ids[expansion.old[i + FETCH_AHEAD].parent]);
        const struct frame_range range = expansion.ranges[expansion.old[i].frame];
        uint32_t parent = expansion.new_ids[expansion.old[i].parent];
        for (uint32_t step = 0; step < range.count; step++, parent = next++)
            expansion.nodes[next] = (struct node){parent, expansion.frames[range.first + step]};
    }
}

void node_expansion_run(struct node_expansion *expansion) {
    struct filling filling = {.expansion = expansion};
    const struct node *old = expansion->old;
    uint32_t *new_ids = expansion->new_ids = allocate(expansion->old_count, sizeof *new_ids);
    size_t count = 1;
    new_ids[0] = 0;
    for (size_t i = 1; i < expansion->old_count; i++) {
        if (i % PART_NODES == 1)
            VECTOR_PUSH(filling.first_ids, (uint32_t)count);
        const uint32_t length = expansion->ranges[old[i].frame].count;
        count += length;
        new_ids[i] = length ? (uint32_t)count - 1 : new_ids[old[i].parent];
    }
    if (count > INT32_MAX)
        memory_exhausted();
    expansion->count = count;
    expansion->nodes = allocate(count, sizeof *expansion->nodes);
    expansion->nodes[0] = (struct node){0};
    pool_for_each(filling.first_ids.count, fill_part, &filling);
    VECTOR_RELEASE(filling.first_ids);
}
