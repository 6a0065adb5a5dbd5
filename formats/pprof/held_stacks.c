#include "formats/pprof/held_stacks.h"

#include "base/paths/order.h"
#include "model/limits.h"

enum { FETCH_AHEAD = 16 };

static void forget_order(struct held_stacks *held) {
    if (!held->is_sorting)
        return;
    task_stop(&held->sorting);
    free(held->order);
    held->order = NULL;
    held->is_sorting = false;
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
    if (held->is_sorting)
        return;
    held->is_sorting = true;
    held->sorting = (struct task){.run = sort_held, .context = held};
    task_start(&held->sorting);
}

void held_stacks_release(struct held_stacks *held) {
    forget_order(held);
    VECTOR_RELEASE(held->paths);
    string_vector_release(&held->blocks);
}

/* A node of the last stack. */
struct open_node {
    uint32_t id;
    uint32_t path_end; /* of its location */
};

struct growth {
    struct held_tree tree;
    const struct location_rows *rows;
    VECTOR(struct open_node) open; /* from the root */
    struct intern_table missing;
};

static bool begins_location(char byte) {
    return !(byte & 0x80);
}

/* Ends the nodes whose locations reach past so many bytes of the last path. */
static void close_nodes(struct growth *growth, size_t kept_bytes) {
    struct node *nodes = growth->tree.nodes.items;
    const uint32_t end = (uint32_t)growth->tree.nodes.count;
    const struct open_node *last = &VECTOR_LAST(growth->open);
    for (; last->path_end > kept_bytes; last--)
        nodes[last->id].end = end;
    growth->open.count = (size_t)(last - growth->open.items) + 1;
}

static bool add_row(struct growth *growth, uint64_t location, size_t path_end) {
    const struct frame_range row = location_row(growth->rows, location);
    const size_t depth = growth->open.count;
    const size_t first = growth->tree.nodes.count;
    if (depth - 1 + row.count > LIMIT_STACK_DEPTH)
        return false;
    if (first + row.count > INT32_MAX)
        memory_exhausted();
    if (!row.first)
        intern(&growth->missing, &location, sizeof location);
    VECTOR_RESERVE(growth->tree.nodes, first + row.count);
    VECTOR_RESERVE(growth->open, depth + row.count);
    struct node *nodes = growth->tree.nodes.items + first;
    struct open_node *open = growth->open.items + depth;
    for (uint32_t i = 0, parent = open[-1].id; i < row.count; parent = (uint32_t)first + i++) {
        nodes[i] = (struct node){parent, row.first + i, 0};
        open[i] = (struct open_node){(uint32_t)first + i, (uint32_t)path_end};
    }
    growth->tree.nodes.count += row.count;
    growth->open.count += row.count;
    return true;
}

/* `shared` bytes are those of the path before. False if it is too deep. */
static bool add_path(struct growth *growth, struct span path, size_t shared) {
    shared = MIN(shared, path.length);
    while (shared && shared < path.length && !begins_location(path.data[shared]))
        shared--;
    close_nodes(growth, shared);
    for (size_t at = VECTOR_LAST(growth->open).path_end; at < path.length;) {
        uint64_t location = (uint8_t)path.data[at];
        while (++at < path.length && !begins_location(path.data[at]))
            location = location << 7 | (path.data[at] & 0x7f);
        if (!add_row(growth, location, at))
            return false;
    }
    return true;
}

/* A location mostly takes more bytes than it has frames, and room that stays unused is free. */
static size_t likely_nodes(const struct held_stacks *held) {
    size_t count = 1;
    for (size_t i = 0; i < held->paths.count; i++) {
        const size_t length = held->paths.items[held->order[i].id].length;
        count += length - MIN(held->order[i].key, length);
    }
    return count;
}

struct held_tree held_stacks_build(struct held_stacks *held, const struct location_rows *rows) {
    if (held->is_sorting)
        task_finish(&held->sorting);
    else
        sort_held(held);
    held->is_sorting = true;
    const size_t count = held->paths.count;
    const struct span *paths = held->paths.items;
    const struct keyed_id *order = held->order;
    struct growth growth = {.tree.leaves = allocate(count, sizeof(uint32_t)), .rows = rows};
    const size_t room = likely_nodes(held);
    VECTOR_RESERVE(growth.tree.nodes, room);
    VECTOR_PUSH(growth.tree.nodes, (struct node){0});
    VECTOR_PUSH(growth.open, (struct open_node){0});
    for (size_t i = 0; i < count && !growth.tree.is_too_deep; i++) {
        if (i + FETCH_AHEAD < count) {
            const struct keyed_id soon = order[i + FETCH_AHEAD / 2];
            __builtin_prefetch(&paths[order[i + FETCH_AHEAD].id]);
            __builtin_prefetch(paths[soon.id].data + soon.key);
            __builtin_prefetch(&growth.tree.leaves[soon.id], 1);
        }
        growth.tree.is_too_deep = !add_path(&growth, paths[order[i].id], order[i].key);
        growth.tree.leaves[order[i].id] = VECTOR_LAST(growth.open).id;
    }
    close_nodes(&growth, 0);
    growth.tree.nodes.items[0].end = (uint32_t)growth.tree.nodes.count;
    growth.tree.missing_locations = intern_count(&growth.missing);
    intern_release(&growth.missing);
    VECTOR_RELEASE(growth.open);
    return growth.tree;
}
