#include "model/join_nodes.h"

#include "model/join_tables.h"

enum { NODES_AT_ONCE = 128 };

/* A stack's fingerprint needs no node of `into`, so it can be looked for before its parent is. */
static inline struct key_entry stack_below(struct key_entry above, uint32_t frame) {
    const uint64_t first = key_mix(above.key + frame * UINT64_C(0x9e3779b97f4a7c15) + 1);
    const uint64_t second = key_mix(first ^ ((uint64_t)above.check << 32 | frame));
    return (struct key_entry){.key = second, .check = (uint32_t)first ^ above.check};
}

/* `stacks` are by node of `from`, and get the nodes of `into` as their values. */
static void join_some_nodes(struct builder *into, const struct node *nodes,
                            const struct frame_expansion *frames, struct key_entry *stacks,
                            size_t first, size_t end) {
    struct key_table *table = &builder_join_tables(into)->nodes;
    for (size_t i = first; i < end; i++) {
        const struct frame_range range = frames->ranges[nodes[i].frame];
        tree_foresee(nodes, i);
        struct key_entry stack = {stacks[nodes[i].parent].key,
                                  .check = stacks[nodes[i].parent].check};
        for (size_t at = range.first; at < range.first + range.count; at++)
            stack = stack_below(stack, frames->frames[at]);
        stacks[i] = stack;
        key_table_foresee(table, stack.key);
    }
    key_table_find(table, stacks + first, end - first);
    for (size_t i = first; i < end; i++) {
        if (stacks[i].value != KEY_TABLE_NEW)
            continue;
        const struct frame_range range = frames->ranges[nodes[i].frame];
        const struct key_entry *above = &stacks[nodes[i].parent];
        struct key_entry stack = {above->key, .check = above->check};
        uint32_t parent = above->value;
        for (size_t at = range.first; at < range.first + range.count; at++) {
            stack = stack_below(stack, frames->frames[at]);
            uint32_t *node = key_table_claim(table, stack);
            if (*node == KEY_TABLE_NEW)
                *node = builder_append_node(into, parent, frames->frames[at]);
            parent = *node;
        }
        stacks[i].value = parent;
    }
}

struct key_entry *join_nodes(struct builder *into, const struct profile *from,
                             const struct frame_expansion *frames) {
    const size_t count = from->nodes.count;
    struct key_entry *stacks = allocate(count, sizeof *stacks);
    stacks[0] = (struct key_entry){0};
    for (size_t first = 1; first < count; first += NODES_AT_ONCE)
        join_some_nodes(into, from->nodes.items, frames, stacks, first,
                        MIN(first + NODES_AT_ONCE, count));
    return stacks;
}
