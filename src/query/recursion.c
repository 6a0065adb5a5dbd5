#include "query/recursion.h"

#include "base/pool.h"
#include "query/walk.h"

/* Longer cycles are left as they are, which bounds the work per frame. */
enum { LONGEST_CYCLE = 64 };

/* Where a stack stands after folding. Steps that completed a turn of a cycle form a chain of
 * indexes into `positions`, from inner cycles to outer ones; 0 ends it. */
struct position {
    uint32_t depth;
    uint32_t last_turn;
    uint32_t length, turns, outer_turn; /* if this step completed a turn */
    uint32_t old_row, old_node;         /* at that depth of the folded stack, before this step */
};

/* The entries of one slice get a tree of their own, which is then laid out in the cache. */
struct folded_part {
    struct preorder_tree tree;
    uint32_t *repeats;
    struct segment entries;
    uint32_t offset; /* of its nodes in the whole, where its root is left out */
};

/* A worker's. */
struct folding {
    VECTOR(struct node) nodes;
    id_vector repeats;
    VECTOR(struct position) positions; /* after 0, 1, 2... steps of the walk */
    id_vector rows, path;              /* by depth of the folded stack, and some stale ones */
    uint32_t *on_path;                 /* by row: how often the unfolded stack holds it */
    struct walk walk;
    char gap[128]; /* keeps other workers off its cache lines */
};

struct folder {
    const struct filtered_run *filtered;
    struct keyed_id *entries; /* the new ones */
    struct folding **foldings;
    struct folded_part *parts;
    struct node *nodes;
    uint32_t *repeats;
};

/* If `row` below that depth would complete a repeat, the length of its cycle; else 0. */
static uint32_t find_repeat(const uint32_t *rows, uint32_t depth, uint32_t row) {
    const uint32_t *next = rows + depth + 1;
    if (next[-1] == row)
        return 1;
    const uint32_t last_two[] = {next[-1], row};
    const size_t longest = MIN((depth + 1) / 2, LONGEST_CYCLE);
    for (size_t length = 2; length <= longest; length++) {
        const uint32_t *end = next - length;
        if (memcmp(end - 1, last_two, sizeof last_two) != 0)
            continue;
        size_t back = 2;
        while (back < length && *(end - back) == *(next - back))
            back++;
        if (back == length)
            return (uint32_t)length;
    }
    return 0;
}

static struct position complete_turn(struct folding *folding, uint32_t end, uint32_t length) {
    const struct position *positions = folding->positions.items;
    const struct position *earlier = &positions[VECTOR_LAST(folding->positions).last_turn];
    while (earlier->depth > end || (earlier->depth == end && earlier->length < length))
        earlier = &positions[earlier->outer_turn];
    const bool is_same = earlier->depth == end && earlier->length == length;
    const struct position turn = {
        end, (uint32_t)folding->positions.count, length, is_same ? earlier->turns + 1 : 2,
        .outer_turn = is_same ? earlier->outer_turn : (uint32_t)(earlier - positions)};
    for (uint32_t depth = end; depth > end - length; depth--) {
        uint32_t *repeats = &folding->repeats.items[folding->path.items[depth]];
        *repeats = MAX(*repeats, turn.turns);
    }
    return turn;
}

static inline void take_step(struct folding *folding, uint32_t row, uint32_t frame) {
    struct position next = VECTOR_LAST(folding->positions);
    const uint32_t length =
        row && folding->on_path[row] ? find_repeat(folding->rows.items, next.depth, row) : 0;
    if (length)
        next = complete_turn(folding, next.depth + 1 - length, length);
    else if (row)
        next = (struct position){next.depth + 1, .last_turn = next.last_turn};
    next.old_row = folding->rows.items[next.depth];
    next.old_node = folding->path.items[next.depth];
    if (row && !length) {
        folding->rows.items[next.depth] = row;
        folding->path.items[next.depth] = (uint32_t)folding->nodes.count;
        VECTOR_PUSH(folding->nodes, (struct node){folding->path.items[next.depth - 1], frame, 0});
        VECTOR_PUSH(folding->repeats, 1);
    }
    VECTOR_PUSH(folding->positions, next);
    folding->on_path[row]++;
}

static inline void leave_until(struct folding *folding, uint32_t node) {
    for (struct walk_step step; walk_leave(&folding->walk, node, &step);) {
        const struct position left = folding->positions.items[--folding->positions.count];
        folding->rows.items[left.depth] = left.old_row;
        folding->path.items[left.depth] = left.old_node;
        folding->on_path[step.row]--;
    }
}

static uint32_t fold_stack(struct folding *folding, uint32_t node) {
    struct walk *walk = &folding->walk;
    leave_until(folding, node);
    const size_t first = walk_enter(walk, node);
    if (walk->path.count >= folding->rows.count) {
        id_vector_slot(&folding->rows, walk->path.count);
        id_vector_slot(&folding->path, walk->path.count);
    }
    for (size_t i = first; i < walk->path.count; i++)
        take_step(folding, walk->path.items[i].row,
                  walk->filtered->tree.nodes[walk->path.items[i].node].frame);
    return folding->path.items[VECTOR_LAST(folding->positions).depth];
}

static void fold_slice(void *context, struct tree_slice *slice) {
    const struct folder *folder = context;
    const struct filtered_run *filtered = folder->filtered;
    struct folding *folding = folder->foldings[slice->worker];
    struct keyed_id *entries = folder->entries;
    const struct segment range =
        filtered_run_slice(filtered, (struct segment){.end = filtered->count}, slice);
    folding->nodes.count = folding->repeats.count = folding->positions.count = 0;
    VECTOR_PUSH(folding->nodes, (struct node){0});
    VECTOR_PUSH(folding->repeats, 1);
    VECTOR_PUSH(folding->positions, (struct position){0});
    for (uint32_t i = range.first; i < range.end; i++) {
        tree_foresee(slice->nodes, filtered->entries[i].key);
        entries[i] = (struct keyed_id){fold_stack(folding, filtered->entries[i].key),
                                       filtered->entries[i].id};
    }
    leave_until(folding, WALK_END);
    struct node *placed = folding->nodes.items;
    const struct folded_part part = {preorder_tree_build(placed, folding->nodes.count, NULL),
                                     allocate(folding->nodes.count, sizeof *part.repeats),
                                     .entries = range};
    for (size_t i = 0; i < folding->nodes.count; i++)
        part.repeats[placed[i].frame] = folding->repeats.items[i];
    for (uint32_t i = range.first; i < range.end; i++)
        entries[i].key = placed[entries[i].key].frame;
    sort_by_key(entries + range.first, range.end - range.first);
    folder->parts[slice->index] = part;
}

static void move_part(void *context, size_t index) {
    const struct folder *folder = context;
    const struct folded_part part = folder->parts[index];
    for (uint32_t i = 1; i < part.tree.count; i++) {
        const struct node node = part.tree.nodes[i];
        folder->nodes[part.offset + i] = (struct node){node.parent ? part.offset + node.parent : 0,
                                                       node.frame, part.offset + node.end};
        folder->repeats[part.offset + i] = part.repeats[i];
    }
    for (uint32_t i = part.entries.first; i < part.entries.end; i++)
        folder->entries[i].key += folder->entries[i].key ? part.offset : 0;
    free((void *)part.tree.nodes);
    free(part.repeats);
}

static struct preorder_tree join_parts(struct folder *folder, size_t part_count) {
    uint64_t count = 1;
    for (size_t i = 0; i < part_count; i++) {
        folder->parts[i].offset = (uint32_t)count - 1;
        count += MAX(folder->parts[i].tree.count, 1) - 1;
    }
    if (count > INT32_MAX)
        memory_exhausted();
    folder->nodes = allocate(count, sizeof *folder->nodes);
    folder->repeats = allocate(count, sizeof *folder->repeats);
    folder->nodes[0] = (struct node){.end = (uint32_t)count};
    folder->repeats[0] = 1;
    pool_for_each(part_count, move_part, folder);
    return (struct preorder_tree){folder->nodes, (uint32_t)count};
}

static void folding_free(struct folding *folding) {
    VECTOR_RELEASE(folding->nodes);
    VECTOR_RELEASE(folding->repeats);
    VECTOR_RELEASE(folding->positions);
    VECTOR_RELEASE(folding->rows);
    VECTOR_RELEASE(folding->path);
    VECTOR_RELEASE(folding->walk.path);
    free(folding->on_path);
    free(folding);
}

void recursion_fold(struct filtered_run *filtered, uint32_t row_count) {
    const size_t part_count = tree_most_slices(&filtered->tree);
    const size_t workers = tree_pass_workers(&filtered->tree, row_count);
    struct folder folder = {filtered, allocate(filtered->count, sizeof *folder.entries),
                            allocate(workers, sizeof(struct folding *)),
                            .parts = allocate_zeroed(part_count, sizeof *folder.parts)};
    for (size_t i = 0; i < workers; i++) {
        folder.foldings[i] = allocate(1, sizeof(struct folding));
        *folder.foldings[i] = (struct folding){
            .on_path = allocate_zeroed(row_count, sizeof(uint32_t)), .walk.filtered = filtered};
    }
    tree_pass_run(&filtered->tree, (struct tree_pass){fold_slice, &folder, .workers = workers});
    filtered_run_replace_tree(filtered, join_parts(&folder, part_count));
    filtered_run_replace_entries(filtered, folder.entries);
    sort_by_key(folder.entries, filtered->count); /* any slice may have stacks with no frame left */
    filtered->repeats = folder.repeats;
    free(filtered->states);
    filtered->states = NULL;
    for (size_t i = 0; i < workers; i++)
        folding_free(folder.foldings[i]);
    free(folder.foldings);
    free(folder.parts);
}
