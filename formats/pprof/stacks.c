#include "formats/pprof/stacks.h"

#include "base/paths/order.h"
#include "formats/common/wire.h"

enum { SMALL_IDS = 1 << 20 };

enum {
    MOST_HELD_STACKS = 1 << 17,
    MOST_HELD_BYTES = 16 << 20,
    LARGEST_HELD_FILE = 4 << 20,
    FEWEST_TO_SORT_APART = 1 << 12,
    FETCH_AHEAD = 16,
};

/* Even for a small id, which needs no table, and else odd. */
static uint32_t location_key(struct pprof_stacks *stacks, uint64_t id) {
    return id < SMALL_IDS ? 2 * (uint32_t)id : 2 * intern(&stacks->large_ids, &id, sizeof id) + 1;
}

uint64_t pprof_location_id(const struct pprof_stacks *stacks, uint32_t key) {
    uint64_t id = key / 2;
    if (key % 2)
        memcpy(&id, intern_span(&stacks->large_ids, key / 2).data, sizeof id);
    return id;
}

/* Reversed, a varint starts with its one byte that has the top bit clear. */
static size_t last_location(struct span path) {
    size_t start = path.length - 1;
    while (start && path.data[start] & 0x80)
        start--;
    return start;
}

static uint64_t location_id(struct span step) {
    uint64_t id = 0;
    for (size_t i = 0; i < step.length; i++)
        id = id << 7 | (step.data[i] & 0x7f);
    return id;
}

static void find_small_ids(const void *context, const struct span *steps, size_t count,
                           uint32_t *keys) {
    (void)context;
    for (size_t i = 0; i < count; i++) {
        const uint64_t id = location_id(steps[i]);
        keys[i] = id < SMALL_IDS && steps[i].length <= WIRE_LONGEST_VARINT ? 2 * (uint32_t)id
                                                                           : PATH_STEP_UNKNOWN;
    }
}

static uint32_t learn_location(void *context, struct span step) {
    struct pprof_stacks *stacks = context;
    stacks->has_bad_id |= step.length > WIRE_LONGEST_VARINT;
    return location_key(stacks, location_id(step));
}

static uint32_t append_location(void *context, uint32_t parent, uint32_t key) {
    const struct pprof_stacks *stacks = context;
    return builder_append_node(stacks->builder, parent, key);
}

static bool begins_location(struct span rest) {
    return !(rest.data[0] & 0x80);
}

static const struct path_syntax reversed_varints = {last_location, find_small_ids, learn_location,
                                                    append_location, begins_location};

static void sort_held(void *context) {
    struct pprof_stacks *stacks = context;
    stacks->order = paths_order(stacks->held_paths, stacks->held.count);
}

void pprof_stacks_start(struct pprof_stacks *stacks, struct builder *builder,
                        uint64_t expected_bytes) {
    *stacks = (struct pprof_stacks){.builder = builder,
                                    .is_holding = expected_bytes <= LARGEST_HELD_FILE,
                                    .sorting = {.run = sort_held, .context = stacks}};
    if (stacks->is_holding)
        builder_postpone_combining(builder, MOST_HELD_STACKS);
}

static void list_held(struct pprof_stacks *stacks) {
    const struct span bytes = buffer_span(&stacks->held_bytes);
    stacks->held_paths = allocate(stacks->held.count, sizeof *stacks->held_paths);
    for (size_t i = 0, start = 0; i < stacks->held.count; start = stacks->held.items[i++].end)
        stacks->held_paths[i] =
            (struct span){bytes.data + start, stacks->held.items[i].end - start};
}

static void forget_order(struct pprof_stacks *stacks) {
    task_stop(&stacks->sorting);
    free(stacks->held_paths);
    free(stacks->order);
    stacks->held_paths = NULL;
    stacks->order = NULL;
}

static void forget_held(struct pprof_stacks *stacks) {
    forget_order(stacks);
    buffer_release(&stacks->held_bytes);
    VECTOR_RELEASE(stacks->held);
    stacks->is_holding = false;
}

static uint32_t node_of_held(void *nodes, uint32_t index) {
    return ((const uint32_t *)nodes)[index];
}

/* Takes over the nodes. */
static void stop_holding(struct pprof_stacks *stacks, uint32_t *nodes) {
    builder_move_samples(stacks->builder, node_of_held, nodes);
    free(nodes);
    forget_held(stacks);
}

static uint32_t follow(struct pprof_stacks *stacks, struct path_plan *plan, uint64_t offset) {
    stacks->bad_offset = stacks->has_bad_id ? stacks->bad_offset : offset;
    return path_table_follow(&stacks->table, &reversed_varints, stacks, plan);
}

/* As if they had never been held. */
static void file_held(struct pprof_stacks *stacks) {
    enum { PATHS_AT_ONCE = 256 };
    const size_t held = stacks->held.count;
    uint32_t *nodes = allocate(held, sizeof *nodes);
    struct path_plan plan = {0};
    list_held(stacks);
    for (size_t i = 0; i < held; i++) {
        if (i % PATHS_AT_ONCE == 0)
            path_table_plan(&stacks->table, &reversed_varints, NULL, stacks->held_paths + i,
                            MIN(held - i, PATHS_AT_ONCE), &plan);
        nodes[i] = follow(stacks, &plan, stacks->held.items[i].offset);
    }
    path_plan_release(&plan);
    stop_holding(stacks, nodes);
}

void pprof_stacks_plan(const struct pprof_stacks *stacks, const struct span *paths, size_t count,
                       struct path_plan *plan) {
    path_table_plan(&stacks->table, &reversed_varints, NULL, paths, stacks->is_holding ? 0 : count,
                    plan);
}

uint32_t pprof_stacks_follow(struct pprof_stacks *stacks, struct path_plan *plan, uint64_t offset) {
    const struct span path = plan->paths[plan->routes_followed];
    stacks->longest_path = MAX(stacks->longest_path, path.length);
    if (plan->routes.count)
        return follow(stacks, plan, offset);
    plan->routes_followed++;
    if (stacks->held_paths)
        forget_order(stacks);
    if (stacks->is_holding && (stacks->held.count == MOST_HELD_STACKS ||
                               stacks->held_bytes.length + path.length > MOST_HELD_BYTES))
        file_held(stacks);
    if (!stacks->is_holding) {
        pprof_stacks_plan(stacks, &path, 1, &stacks->table.plan);
        return follow(stacks, &stacks->table.plan, offset);
    }
    buffer_add(&stacks->held_bytes, path);
    VECTOR_PUSH(stacks->held, (struct held_stack){offset, stacks->held_bytes.length});
    return (uint32_t)stacks->held.count - 1;
}

static void start_sorting(struct pprof_stacks *stacks) {
    list_held(stacks);
    if (stacks->held.count >= FEWEST_TO_SORT_APART)
        task_start(&stacks->sorting);
    else
        sort_held(stacks);
}

void pprof_stacks_foresee_end(struct pprof_stacks *stacks) {
    if (stacks->has_foreseen_end || stacks->held.count < FEWEST_TO_SORT_APART)
        return;
    stacks->has_foreseen_end = true;
    start_sorting(stacks);
}

/* Where each location of the last path ends, and its node. */
typedef VECTOR(struct keyed_id) step_vector;

static uint32_t add_sorted(struct pprof_stacks *stacks, struct span path, size_t shared,
                           step_vector *steps) {
    shared = MIN(shared, path.length);
    while (shared && shared < path.length && !begins_location(span_from(path, shared)))
        shared--;
    while (VECTOR_LAST(*steps).key > shared)
        steps->count--;
    uint32_t node = VECTOR_LAST(*steps).id;
    for (size_t start = VECTOR_LAST(*steps).key, end = start; start < path.length; start = end) {
        while (++end < path.length && path.data[end] & 0x80)
            continue;
        node = append_location(
            stacks, node, learn_location(stacks, (struct span){path.data + start, end - start}));
        VECTOR_PUSH(*steps, (struct keyed_id){(uint32_t)end, node});
    }
    return node;
}

static void add_held(struct pprof_stacks *stacks) {
    task_finish(&stacks->sorting);
    /* A location takes a byte at least, and room that stays unused costs nothing. */
    size_t unshared_bytes = stacks->held_bytes.length;
    for (size_t i = 0; i < stacks->held.count; i++)
        unshared_bytes -= MIN(stacks->order[i].key, stacks->held_paths[stacks->order[i].id].length);
    builder_expect_nodes(stacks->builder, unshared_bytes);
    uint32_t *nodes = allocate(stacks->held.count, sizeof *nodes);
    step_vector steps = {0};
    VECTOR_PUSH(steps, (struct keyed_id){0});
    stacks->bad_offset = UINT64_MAX;
    for (size_t i = 0; i < stacks->held.count; i++) {
        const struct keyed_id next = stacks->order[i];
        if (i + FETCH_AHEAD < stacks->held.count) {
            const struct keyed_id soon = stacks->order[i + FETCH_AHEAD / 2];
            __builtin_prefetch(&stacks->held_paths[stacks->order[i + FETCH_AHEAD].id]);
            __builtin_prefetch(stacks->held_paths[soon.id].data + soon.key);
            __builtin_prefetch(&nodes[soon.id], 1);
        }
        nodes[next.id] = add_sorted(stacks, stacks->held_paths[next.id], next.key, &steps);
        if (stacks->has_bad_id)
            stacks->bad_offset = MIN(stacks->bad_offset, stacks->held.items[next.id].offset);
        stacks->has_bad_id = false;
    }
    stacks->has_bad_id = stacks->bad_offset != UINT64_MAX;
    VECTOR_RELEASE(steps);
    stop_holding(stacks, nodes);
}

/* Only nodes and the samples' nodes are touched, so frames and labels can be made meanwhile. */
static void put_in_order(void *context) {
    struct pprof_stacks *stacks = context;
    const bool is_in_order = !stacks->table.is_out_of_order;
    path_table_release(&stacks->table);
    if (stacks->is_holding)
        add_held(stacks);
    else if (is_in_order)
        builder_order_nodes(stacks->builder);
}

void pprof_stacks_end(struct pprof_stacks *stacks) {
    if (stacks->is_holding && !stacks->held_paths)
        start_sorting(stacks);
    stacks->ordering = (struct task){.run = put_in_order, .context = stacks};
    if (stacks->is_holding && stacks->held.count < FEWEST_TO_SORT_APART)
        put_in_order(stacks);
    else
        task_start(&stacks->ordering);
}

void pprof_stacks_settle(struct pprof_stacks *stacks) {
    task_finish(&stacks->ordering);
}

void pprof_stacks_release(struct pprof_stacks *stacks) {
    forget_held(stacks);
    path_table_release(&stacks->table);
    intern_release(&stacks->large_ids);
}
