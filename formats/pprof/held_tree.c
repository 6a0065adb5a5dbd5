#include "formats/pprof/held_tree.h"

#include "model/limits.h"

enum { FETCH_AHEAD = 16, SLOTS_AT_ONCE = 4, PART_STACKS = 1 << 10 };

static struct span path_at(const struct held_stacks *held, size_t place) {
    return held->paths.items[held->order[place].id];
}

__attribute__((always_inline)) static inline void foresee_path(const struct held_stacks *held,
                                                               size_t place, size_t first) {
    if (place + FETCH_AHEAD >= MIN(first + PART_STACKS, held->paths.count))
        return;
    const struct keyed_id soon = held->order[place + FETCH_AHEAD / 2];
    __builtin_prefetch(&held->paths.items[held->order[place + FETCH_AHEAD].id]);
    __builtin_prefetch(held->paths.items[soon.id].data + soon.key);
}

static inline uint64_t take_location(struct span path, uint32_t *at) {
    uint64_t location = (uint8_t)path.data[*at];
    while (++*at < path.length && !pprof_begins_location(path.data[*at]))
        location = location << 7 | (path.data[*at] & 0x7f);
    return location;
}

/* Of so many bytes at its start, those that are whole locations. */
static uint32_t whole_locations(struct span path, size_t length) {
    while (length && length < path.length && !pprof_begins_location(path.data[length]))
        length--;
    return (uint32_t)length;
}

/* Leaves each stack's number of nodes where the next one's first node will be. From here on, its
 * key in the order is where its own locations start. */
__attribute__((flatten)) static void count_part(void *context, size_t part) {
    struct held_tree *tree = context;
    const struct held_stacks held = *tree->held;
    const struct location_rows rows = *tree->rows;
    uint32_t *counts = tree->first_nodes + 1;
    const size_t first = part * PART_STACKS;
    size_t last_length = first ? path_at(&held, first - 1).length : 0;
    bool has_missing = false;
    for (size_t place = first; place < MIN(first + PART_STACKS, held.paths.count); place++) {
        const struct span path = path_at(&held, place);
        foresee_path(&held, place, first);
        const size_t shared = MIN(held.order[place].key, MIN(path.length, last_length));
        uint64_t count = 0;
        for (uint32_t at = held.order[place].key = whole_locations(path, shared);
             at < path.length;) {
            const struct frame_range row = location_row(&rows, take_location(path, &at));
            has_missing |= !row.first;
            count += row.count;
        }
        counts[place] = (uint32_t)MIN(count, LIMIT_STACK_DEPTH + 1);
        last_length = path.length;
    }
    if (has_missing)
        tree->has_missing = true;
}

static bool place_stacks(struct held_tree *tree) {
    uint32_t *first_nodes = tree->first_nodes;
    uint64_t count = first_nodes[0] = 1;
    for (size_t place = 1; place <= tree->held->paths.count; place++) {
        if (first_nodes[place] > LIMIT_STACK_DEPTH)
            return false;
        first_nodes[place] = (uint32_t)(count += first_nodes[place]);
    }
    if (count > INT32_MAX)
        memory_exhausted();
    tree->count = (uint32_t)count;
    return true;
}

static size_t count_missing(const struct held_stacks *held, const struct location_rows *rows) {
    struct intern_table missing = {0};
    for (size_t place = 0; place < held->paths.count; place++) {
        const struct span path = path_at(held, place);
        for (uint32_t at = held->order[place].key; at < path.length;) {
            const uint64_t location = take_location(path, &at);
            if (!location_row(rows, location).first)
                intern(&missing, &location, sizeof location);
        }
    }
    const size_t count = intern_count(&missing);
    intern_release(&missing);
    return count;
}

/* A node of the last stack. Until it is made, it has its slot for an id. */
struct open_node {
    uint32_t id;
    uint32_t path_end; /* of its location */
};

struct growth {
    struct node *nodes;
    struct location_rows rows;
    struct open_node *open; /* by depth */
    uint32_t depth;
};

/* Ends the nodes whose locations reach past so many bytes of the last path. */
static void close_nodes(struct growth *growth, uint32_t kept_bytes, uint32_t end) {
    const struct open_node *last = &growth->open[growth->depth];
    for (; last->path_end > kept_bytes; last--)
        growth->nodes[last->id].end = end;
    growth->depth = (uint32_t)(last - growth->open);
}

/* Adds the slots of the path's further locations to the open ones; false if that is too deep. Rows
 * differ in length by chance, so a few are written whatever it is. */
static inline bool open_rows(struct growth *growth, struct span path) {
    struct open_node *open = growth->open;
    uint32_t depth = growth->depth;
    for (uint32_t at = open[depth].path_end; at < path.length;) {
        const struct frame_range row = location_row(&growth->rows, take_location(path, &at));
        if (row.count > LIMIT_STACK_DEPTH - depth)
            return false;
        uint32_t written = 0;
        do {
            for (size_t i = 0; i < SLOTS_AT_ONCE; i++)
                (open + depth + 1 + written)[i] =
                    (struct open_node){row.first + written + (uint32_t)i, at};
            written += SLOTS_AT_ONCE;
        } while (written < row.count);
        depth += row.count;
    }
    growth->depth = depth;
    return true;
}

/* Of the last open ones. Another part may be setting their ends. */
static void make_nodes(struct growth *growth, uint32_t first, uint32_t end) {
    struct open_node *open = &growth->open[growth->depth - (end - first)];
    for (uint32_t id = first, parent = open->id; id < end; id++) {
        open++;
        growth->nodes[id].parent = parent;
        growth->nodes[id].frame = open->id;
        parent = open->id = id;
    }
}

/* Opens the nodes of the stack at a place, with the ids that earlier parts give them. Going back,
 * each belongs to the first stack that does not share it with the one before. */
static bool reopen(struct growth *growth, const struct held_tree *tree, size_t place) {
    const struct keyed_id *order = tree->held->order;
    if (!open_rows(growth, path_at(tree->held, place)))
        return false;
    for (uint32_t depth = growth->depth; depth; place--) {
        uint32_t kept = depth;
        while (growth->open[kept].path_end > order[place].key)
            kept--;
        for (; depth > kept; depth--)
            growth->open[depth].id = tree->first_nodes[place] + (depth - kept - 1);
    }
    return true;
}

__attribute__((flatten)) static void build_part(void *context, size_t part) {
    struct held_tree *tree = context;
    const struct held_stacks held = *tree->held;
    const uint32_t *first_nodes = tree->first_nodes;
    uint32_t *leaves = tree->leaves;
    const size_t first = part * PART_STACKS;
    const size_t end = MIN(first + PART_STACKS, held.paths.count);
    const size_t deepest = MIN(tree->longest_path * tree->rows->longest, LIMIT_STACK_DEPTH);
    struct growth growth = {tree->nodes, *tree->rows,
                            .open = allocate(deepest + SLOTS_AT_ONCE, sizeof *growth.open)};
    growth.open[0] = (struct open_node){0};
    bool ok = !first || reopen(&growth, tree, first - 1);
    for (size_t place = first; ok && place < end; place++) {
        foresee_path(&held, place, first);
        close_nodes(&growth, held.order[place].key, first_nodes[place]);
        ok = open_rows(&growth, path_at(&held, place));
        if (ok)
            make_nodes(&growth, first_nodes[place], first_nodes[place + 1]);
        leaves[held.order[place].id] = growth.open[growth.depth].id;
    }
    if (!ok)
        tree->is_too_deep = true;
    else if (end == held.paths.count)
        close_nodes(&growth, 0, first_nodes[end]);
    free(growth.open);
}

static size_t part_count(const struct held_stacks *held) {
    return (held->paths.count + PART_STACKS - 1) / PART_STACKS;
}

void held_tree_count(struct held_tree *tree) {
    held_stacks_sort(tree->held);
    tree->first_nodes = allocate(tree->held->paths.count + 1, sizeof *tree->first_nodes);
    pool_for_each(part_count(tree->held), count_part, tree);
}

bool held_tree_build(struct held_tree *tree) {
    tree->is_too_deep = !place_stacks(tree);
    if (!tree->is_too_deep) {
        tree->nodes = allocate(tree->count, sizeof *tree->nodes);
        tree->nodes[0] = (struct node){.end = tree->count};
        tree->leaves = allocate(tree->held->paths.count, sizeof *tree->leaves);
        pool_for_each(part_count(tree->held), build_part, tree);
    }
    free(tree->first_nodes);
    if (tree->is_too_deep) {
        free(tree->nodes);
        free(tree->leaves);
        return false;
    }
    tree->missing_locations = tree->has_missing ? count_missing(tree->held, tree->rows) : 0;
    return true;
}
