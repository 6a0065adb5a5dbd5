#include "formats/pprof/held_stacks.h"

#include "base/paths/order.h"
#include "model/limits.h"

enum { FETCH_AHEAD = 16, SLOTS_AT_ONCE = 4 };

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

void held_stacks_release(struct held_stacks *held) {
    forget_order(held);
    VECTOR_RELEASE(held->paths);
    string_vector_release(&held->blocks);
}

/* A node of the last stack. Until it is made, it has its slot for an id. */
struct open_node {
    uint32_t id;
    uint32_t path_end; /* of its location */
};

struct growth {
    struct held_tree tree;
    const struct location_rows *rows;
    struct open_node *open; /* by depth */
    uint32_t depth;
    struct intern_table missing;
};

/* Ends the nodes whose locations reach past so many bytes of the last path. */
static void close_nodes(struct growth *growth, size_t kept_bytes) {
    struct node *nodes = growth->tree.nodes.items;
    const uint32_t end = (uint32_t)growth->tree.nodes.count;
    const struct open_node *last = &growth->open[growth->depth];
    for (; last->path_end > kept_bytes; last--)
        nodes[last->id].end = end;
    growth->depth = (uint32_t)(last - growth->open);
}

/* Adds the slots of the path's further locations to the open ones, and returns their depth; or one
 * past the limit. Rows differ in length by chance, so a few are written whatever it is. */
static uint32_t open_rows(struct growth *growth, struct span path) {
    const struct location_rows rows = *growth->rows;
    struct open_node *open = growth->open;
    uint32_t depth = growth->depth;
    for (uint32_t at = open[depth].path_end; at < path.length;) {
        uint64_t location = (uint8_t)path.data[at];
        while (++at < path.length && !pprof_begins_location(path.data[at]))
            location = location << 7 | (path.data[at] & 0x7f);
        const struct frame_range row = location_row(&rows, location);
        if (row.count > LIMIT_STACK_DEPTH - depth)
            return LIMIT_STACK_DEPTH + 1;
        if (!row.first)
            intern(&growth->missing, &(uint64_t){location}, sizeof location);
        uint32_t written = 0;
        do {
            for (size_t i = 0; i < SLOTS_AT_ONCE; i++)
                (open + depth + 1 + written)[i] =
                    (struct open_node){row.first + written + (uint32_t)i, at};
            written += SLOTS_AT_ONCE;
        } while (written < row.count);
        depth += row.count;
    }
    return depth;
}

static void make_nodes(struct growth *growth, uint32_t depth) {
    const size_t count = growth->tree.nodes.count + (depth - growth->depth);
    if (count > INT32_MAX)
        memory_exhausted();
    VECTOR_RESERVE(growth->tree.nodes, count);
    struct node *nodes = growth->tree.nodes.items;
    struct open_node *open = &growth->open[growth->depth];
    for (uint32_t id = (uint32_t)growth->tree.nodes.count, parent = open->id; id < count; id++) {
        open++;
        nodes[id] = (struct node){parent, open->id, 0};
        parent = open->id = id;
    }
    growth->tree.nodes.count = count;
    growth->depth = depth;
}

/* `shared` bytes are those of the path before. False if it is too deep. */
static bool add_path(struct growth *growth, struct span path, size_t shared) {
    shared = MIN(shared, path.length);
    while (shared && shared < path.length && !pprof_begins_location(path.data[shared]))
        shared--;
    close_nodes(growth, shared);
    const uint32_t depth = open_rows(growth, path);
    if (depth > LIMIT_STACK_DEPTH)
        return false;
    make_nodes(growth, depth);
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

struct held_tree held_stacks_build(struct held_stacks *held, const struct location_rows *rows,
                                   size_t longest_path) {
    task_finish(&held->sorting);
    if (!held->order)
        sort_held(held);
    const size_t count = held->paths.count;
    const struct span *paths = held->paths.items;
    const struct keyed_id *order = held->order;
    struct growth growth = {.tree.leaves = allocate_zeroed(count, sizeof(uint32_t)), .rows = rows};
    const size_t room = likely_nodes(held);
    VECTOR_RESERVE(growth.tree.nodes, room);
    VECTOR_PUSH(growth.tree.nodes, (struct node){0});
    growth.open = allocate(MIN(longest_path * rows->longest, LIMIT_STACK_DEPTH) + SLOTS_AT_ONCE,
                           sizeof *growth.open);
    growth.open[0] = (struct open_node){0};
    for (size_t i = 0; i < count && !growth.tree.is_too_deep; i++) {
        if (i + FETCH_AHEAD < count) {
            const struct keyed_id soon = order[i + FETCH_AHEAD / 2];
            __builtin_prefetch(&paths[order[i + FETCH_AHEAD].id]);
            __builtin_prefetch(paths[soon.id].data + soon.key);
            __builtin_prefetch(&growth.tree.leaves[soon.id], 1);
        }
        growth.tree.is_too_deep = !add_path(&growth, paths[order[i].id], order[i].key);
        growth.tree.leaves[order[i].id] = growth.open[growth.depth].id;
    }
    close_nodes(&growth, 0);
    growth.tree.nodes.items[0].end = (uint32_t)growth.tree.nodes.count;
    growth.tree.missing_locations = intern_count(&growth.missing);
    intern_release(&growth.missing);
    free(growth.open);
    return growth.tree;
}
