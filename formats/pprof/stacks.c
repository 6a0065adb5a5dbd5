#include "formats/pprof/stacks.h"

#include "model/limits.h"

enum { SMALL_IDS = 1 << 20 };

enum {
    MOST_HELD_STACKS = 1 << 17,
    MOST_HELD_BYTES = 16 << 20,
    LARGEST_HELD_FILE = 4 << 20,
    PACKED_BYTES_A_SAMPLE = 24, /* of the whole file; a little under what Go's have */
    FEWEST_TO_SORT_APART = 1 << 12,
};

/* Even for a small id, which needs no table, and else odd. */
static uint32_t location_key(struct pprof_stacks *stacks, uint64_t id) {
    return id < SMALL_IDS ? 2 * (uint32_t)id : 2 * intern(&stacks->large_ids, &id, sizeof id) + 1;
}

static uint64_t id_of_key(const struct pprof_stacks *stacks, uint32_t key) {
    uint64_t id = key / 2;
    if (key % 2)
        memcpy(&id, intern_span(&stacks->large_ids, key / 2).data, sizeof id);
    return id;
}

/* Ids have one, two or three bytes by chance, so those are told apart without branching. */
static size_t last_location(struct span path) {
    size_t start = path.length - 1;
    for (int step = 0; step < 2; step++)
        start -= (size_t)((start > 0) & !pprof_begins_location(path.data[start]));
    while (start && !pprof_begins_location(path.data[start]))
        start--;
    return start;
}

static uint64_t location_id(struct span step) {
    uint64_t id = 0;
    for (size_t i = 0; i < step.length; i++)
        id = id << 7 | (step.data[i] & 0x7f);
    return id;
}

/* A step of up to three bytes is read as three, with its last repeated. */
static uint64_t quick_location_id(struct span step) {
    if (step.length > 3)
        return location_id(step);
    const uint32_t first = (uint8_t)step.data[0];
    const uint32_t second = step.data[step.length > 1] & 0x7f;
    const uint32_t last = step.data[step.length - 1] & 0x7f;
    return (first << 14 | second << 7 | last) >> 7 * (3 - step.length);
}

static void find_small_ids(const void *context, const struct span *steps, size_t count,
                           uint32_t *keys) {
    (void)context;
    for (size_t i = 0; i < count; i++) {
        const uint64_t id = quick_location_id(steps[i]);
        keys[i] = id < SMALL_IDS ? 2 * (uint32_t)id : PATH_STEP_UNKNOWN;
    }
}

static uint32_t learn_location(void *stacks, struct span step) {
    return location_key(stacks, location_id(step));
}

static uint32_t append_location(void *context, uint32_t parent, uint32_t key) {
    const struct pprof_stacks *stacks = context;
    return builder_append_node(stacks->builder, parent, key);
}

static bool begins_location(struct span rest) {
    return pprof_begins_location(rest.data[0]);
}

static const struct path_syntax reversed_varints = {last_location, find_small_ids, learn_location,
                                                    append_location, begins_location};

void pprof_stacks_start(struct pprof_stacks *stacks, struct builder *builder,
                        uint64_t expected_bytes) {
    *stacks = (struct pprof_stacks){.builder = builder,
                                    .is_holding = expected_bytes <= LARGEST_HELD_FILE};
    if (stacks->is_holding)
        builder_postpone_combining(builder, MOST_HELD_STACKS);
}

void pprof_stacks_reserve(struct pprof_stacks *stacks, uint64_t file_bytes) {
    const size_t likely_count =
        stacks->is_holding ? MIN(file_bytes / PACKED_BYTES_A_SAMPLE, MOST_HELD_STACKS) : 0;
    builder_expect_samples(stacks->builder, likely_count);
    VECTOR_RESERVE(stacks->held.paths, likely_count);
}

/* As if they had never been held. */
static void file_held(struct pprof_stacks *stacks) {
    enum { PATHS_AT_ONCE = 256 };
    const size_t count = stacks->held.paths.count;
    uint32_t *nodes = allocate(count, sizeof *nodes);
    stacks->is_holding = false;
    for (size_t i = 0; i < count; i += PATHS_AT_ONCE)
        path_table_resolve(&stacks->table, &reversed_varints, stacks, stacks->held.paths.items + i,
                           MIN(count - i, PATHS_AT_ONCE), nodes + i);
    builder_move_samples(stacks->builder, id_look_up, nodes);
    free(nodes);
    held_stacks_release(&stacks->held);
}

void pprof_stacks_expect(struct pprof_stacks *stacks, size_t count, uint64_t sample_bytes) {
    if (stacks->is_holding &&
        (stacks->held.paths.count + count > MOST_HELD_STACKS || sample_bytes > MOST_HELD_BYTES))
        file_held(stacks);
}

void pprof_stacks_plan(const struct pprof_stacks *stacks, const struct span *paths, size_t count,
                       struct path_plan *plan) {
    path_table_plan(&stacks->table, &reversed_varints, NULL, paths, stacks->is_holding ? 0 : count,
                    plan);
}

void pprof_stacks_follow(struct pprof_stacks *stacks, struct path_plan *plan, size_t count,
                         struct buffer *bytes, uint32_t *nodes) {
    const uint32_t first_held =
        stacks->is_holding ? held_stacks_add(&stacks->held, plan->paths, count, bytes) : 0;
    for (uint32_t i = 0; i < count; i++) {
        stacks->longest_path = MAX(stacks->longest_path, plan->paths[i].length);
        nodes[i] = stacks->is_holding
                       ? first_held + i
                       : path_table_follow(&stacks->table, &reversed_varints, stacks, plan);
    }
}

void pprof_stacks_foresee_end(struct pprof_stacks *stacks) {
    if (stacks->has_foreseen_end || stacks->held.paths.count < FEWEST_TO_SORT_APART)
        return;
    stacks->has_foreseen_end = true;
    held_stacks_foresee_end(&stacks->held);
}

/* Only nodes and the samples' nodes are touched, so frames and labels can be made meanwhile. */
static void put_in_order(void *context) {
    struct pprof_stacks *stacks = context;
    const bool is_in_order = !stacks->table.is_out_of_order;
    path_table_release(&stacks->table);
    if (is_in_order)
        builder_order_nodes(stacks->builder);
}

static void count_held(void *tree) {
    held_tree_count(tree);
}

void pprof_stacks_end(struct pprof_stacks *stacks, struct location_rows *rows) {
    stacks->rows = rows;
    stacks->tree = (struct held_tree){&stacks->held, rows, .longest_path = stacks->longest_path};
    stacks->ordering = stacks->is_holding
                           ? (struct task){.run = count_held, .context = &stacks->tree}
                           : (struct task){.run = put_in_order, .context = stacks};
    if (stacks->is_holding && stacks->held.paths.count < FEWEST_TO_SORT_APART)
        held_tree_count(&stacks->tree);
    else
        task_start(&stacks->ordering);
}

static bool settle_held(struct pprof_stacks *stacks, const uint32_t *frames) {
    struct held_tree *tree = &stacks->tree;
    if (!held_tree_build(tree))
        return false;
    stacks->rows->index.dangling = tree->missing_locations;
    builder_take_nodes(stacks->builder, tree->nodes, tree->count);
    builder_move_samples(stacks->builder, id_look_up, tree->leaves);
    free(tree->leaves);
    /* Mostly, each slot has become the frame of its own number. */
    uint32_t same = 0;
    while (same < stacks->rows->slot_count && frames[same] == same)
        same++;
    if (same < stacks->rows->slot_count)
        builder_replace_frames(stacks->builder, id_look_up, (void *)frames);
    return true;
}

static struct frame_range row_of_key(const struct pprof_stacks *stacks, uint32_t key) {
    return location_row(stacks->rows, id_of_key(stacks, key));
}

/* The samples' own check could count only their locations. */
static bool is_too_deep(const struct pprof_stacks *stacks) {
    const struct profile *profile = builder_profile(stacks->builder);
    if (stacks->rows->longest * stacks->longest_path <= LIMIT_STACK_DEPTH)
        return false;
    uint32_t *depths = allocate_zeroed(profile->nodes.count, sizeof *depths);
    bool is_deep = false;
    for (size_t i = 1; !is_deep && i < profile->nodes.count; i++) {
        const struct node node = profile->nodes.items[i];
        depths[i] = depths[node.parent] + row_of_key(stacks, node.frame).count;
        is_deep = depths[i] > LIMIT_STACK_DEPTH;
    }
    free(depths);
    return is_deep;
}

struct expansion {
    const struct pprof_stacks *stacks;
    const uint32_t *frames;
};

static struct frame_list frames_of_key(void *context, uint32_t key) {
    const struct expansion *expansion = context;
    const struct frame_range row = row_of_key(expansion->stacks, key);
    expansion->stacks->rows->index.dangling += !row.first;
    return (struct frame_list){expansion->frames + row.first, row.count};
}

bool pprof_stacks_settle(struct pprof_stacks *stacks, const uint32_t *frames) {
    task_finish(&stacks->ordering);
    if (stacks->is_holding)
        return settle_held(stacks, frames);
    if (is_too_deep(stacks))
        return false;
    builder_expand_frames(stacks->builder, frames_of_key, &(struct expansion){stacks, frames});
    return true;
}

void pprof_stacks_release(struct pprof_stacks *stacks) {
    held_stacks_release(&stacks->held);
    path_table_release(&stacks->table);
    intern_release(&stacks->large_ids);
}
