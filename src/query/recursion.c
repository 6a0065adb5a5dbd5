#include "query/recursion.h"

#include "base/pages.h"
#include "base/pool.h"

#include <sched.h>

enum { LONGEST_CYCLE = 64, FETCH_AHEAD = 16 };

/* A step of a folded stack. It never changes its place, so it stands for the stack that ends in it.
 * Step 0 is the root. */
struct step {
    /* Bit n is set if the step n + 1 above has its row. Longer cycles are left as they are. */
    uint64_t echoes;
    uint32_t parent, frame, row, depth;
    uint32_t namesake; /* the nearest step above with its row, or 0 */
    uint32_t repeats;
    uint32_t size; /* of its subtree; then its node in the new tree */
    uint32_t next_free;
};

/* The completion of a cycle. A stack's form a chain, from inner cycles to outer ones. */
struct turn {
    uint32_t depth, length, count, outer;
};

/* What a node of the old tree has become. */
struct position {
    uint32_t step, last_turn;
};

/* A worker's, for one slice at a time. */
struct folding {
    VECTOR(struct step) steps;
    VECTOR(struct turn) turns;
    uint32_t at;         /* the end of the stack at hand */
    uint32_t *innermost; /* by row: its last step on that stack, or 0 */
    char gap[128];       /* keeps other workers off its cache lines */
};

struct folder {
    const struct filtered_run *filtered;
    struct folding *foldings;
    struct keyed_id *entries; /* the new ones */
    struct node *nodes;
    uint32_t *repeats;
    uint32_t node_count;        /* so far */
    atomic_size_t slices_given; /* their places in the new tree */
};

static inline void move_to(struct folding *folding, uint32_t target) {
    const struct step *steps = folding->steps.items;
    uint32_t shared = target;
    for (uint32_t at = folding->at; at != shared;) {
        if (at < shared) {
            shared = steps[shared].parent;
        } else {
            folding->innermost[steps[at].row] = steps[at].namesake;
            at = steps[at].parent;
        }
    }
    /* These were folded away below a node that has now been left. */
    for (uint32_t at = target; at != shared; at = steps[at].parent)
        folding->innermost[steps[at].row] = MAX(folding->innermost[steps[at].row], at);
    folding->at = target;
}

static inline uint64_t echoes_of(const struct step *namesake, uint32_t depth) {
    const uint32_t distance = depth - namesake->depth;
    const uint64_t if_near = -(uint64_t)((namesake->depth != 0) & (distance <= LONGEST_CYCLE));
    return (namesake->echoes << 1 | 1) << (distance - 1) % LONGEST_CYCLE & if_near;
}

/* The length of the shortest cycle that a step with these echoes would repeat; else 0. */
static inline uint32_t find_cycle(const struct step *steps, uint32_t parent, uint64_t echoes) {
    for (uint32_t length = 1; echoes; length++, parent = steps[parent].parent) {
        if (echoes >> (length - 1) & 1)
            return length;
        echoes &= steps[parent].echoes;
    }
    return 0;
}

static struct position complete_turn(struct folding *folding, struct position from,
                                     uint32_t length) {
    struct step *steps = folding->steps.items;
    for (uint32_t i = 1; i < length; i++)
        from.step = steps[from.step].parent;
    const uint32_t depth = steps[from.step].depth;
    const struct turn *turns = folding->turns.items;
    uint32_t earlier = from.last_turn;
    while (turns[earlier].depth > depth ||
           (turns[earlier].depth == depth && turns[earlier].length < length))
        earlier = turns[earlier].outer;
    const bool is_same = turns[earlier].depth == depth && turns[earlier].length == length;
    const struct turn turn = {depth, length, is_same ? turns[earlier].count + 1 : 2,
                              is_same ? turns[earlier].outer : earlier};
    for (uint32_t i = 0, at = from.step; i < length; i++, at = steps[at].parent)
        steps[at].repeats = MAX(steps[at].repeats, turn.count);
    VECTOR_PUSH(folding->turns, turn);
    return (struct position){from.step, (uint32_t)folding->turns.count - 1};
}

static inline struct position step_into(struct folding *folding, struct position from, uint32_t row,
                                        uint32_t frame) {
    if (!row)
        return from;
    if (folding->at != from.step)
        move_to(folding, from.step);
    struct step *steps = folding->steps.items;
    const uint32_t depth = steps[from.step].depth + 1;
    const uint32_t namesake = folding->innermost[row];
    const uint64_t echoes = echoes_of(&steps[namesake], depth);
    const uint32_t length = find_cycle(steps, from.step, echoes);
    if (length)
        return complete_turn(folding, from, length);
    const uint32_t id = folding->at = folding->innermost[row] = (uint32_t)folding->steps.count++;
    steps[id] =
        (struct step){echoes, from.step, frame, row, depth, namesake, .repeats = 1, .size = 1};
    return (struct position){id, from.last_turn};
}

/* Gives those entries of the slice their steps as keys. */
__attribute__((flatten)) static void fold_stacks(const struct folder *folder,
                                                 struct folding *folding, struct tree_slice *slice,
                                                 struct segment range) {
    const struct keyed_id *entries = folder->filtered->entries;
    const struct node *nodes = slice->nodes;
    const size_t slots = tree_slice_slot_count(slice);
    struct position *positions = tree_slice_scratch(slice, sizeof *positions + sizeof(uint32_t));
    uint32_t *rows = (uint32_t *)(positions + slots);
    filtered_run_find_slice_rows(folder->filtered, slice, rows);
    VECTOR_RESERVE(folding->steps, slots);
    folding->steps.count = folding->turns.count = 0;
    VECTOR_PUSH(folding->steps, (struct step){.size = 1});
    VECTOR_PUSH(folding->turns, (struct turn){0});
    positions[0] = (struct position){0};
    for (size_t slot = 1; slot < slice->ancestors.count; slot++)
        positions[slot] = step_into(folding, positions[slot - 1], rows[slot],
                                    nodes[slice->ancestors.items[slot]].frame);
    for (uint32_t node = slice->first, entry = range.first; entry < range.end; node++) {
        while (nodes[node].end <= entries[entry].key)
            node = nodes[node].end;
        const uint32_t slot = tree_slice_slot(slice, node);
        __builtin_prefetch(&folding->innermost[rows[MIN(slot + FETCH_AHEAD, slots - 1)]]);
        positions[slot] = step_into(folding, positions[tree_slice_slot(slice, nodes[node].parent)],
                                    rows[slot], nodes[node].frame);
        for (; entry < range.end && entries[entry].key == node; entry++)
            folder->entries[entry] = (struct keyed_id){positions[slot].step, entries[entry].id};
    }
    move_to(folding, 0);
}

/* The slices before this one are being worked on, and are about as long, so the wait is short. */
static uint32_t take_places(struct folder *folder, size_t slice, size_t count) {
    while (folder->slices_given != slice)
        sched_yield();
    const uint32_t first = folder->node_count;
    folder->node_count += (uint32_t)count;
    folder->slices_given++;
    return first;
}

/* In preorder, from the node `first` on. The root is shared by all slices. */
static void lay_out(const struct folder *folder, const struct folding *folding, uint32_t first) {
    struct step *steps = folding->steps.items;
    for (size_t i = folding->steps.count - 1; i > 0; i--)
        steps[steps[i].parent].size += steps[i].size;
    steps[0].size = 0;
    steps[0].next_free = first;
    for (size_t i = 1; i < folding->steps.count; i++) {
        struct step *parent = &steps[steps[i].parent];
        const uint32_t node = parent->next_free;
        parent->next_free += steps[i].size;
        folder->nodes[node] = (struct node){parent->size, steps[i].frame, parent->next_free};
        folder->repeats[node] = steps[i].repeats;
        steps[i].size = node;
        steps[i].next_free = node + 1;
    }
}

static void fold_slice(void *context, struct tree_slice *slice) {
    struct folder *folder = context;
    struct folding *folding = &folder->foldings[slice->worker];
    const struct segment range = filtered_run_slice(
        folder->filtered, (struct segment){.end = folder->filtered->count}, slice);
    if (range.first == range.end) {
        take_places(folder, slice->index, 0);
        return;
    }
    fold_stacks(folder, folding, slice, range);
    const size_t count = folding->steps.count - 1;
    const uint32_t first = take_places(folder, slice->index, count);
    pages_provide(folder->nodes + first, count * sizeof *folder->nodes);
    pages_provide(folder->repeats + first, count * sizeof *folder->repeats);
    lay_out(folder, folding, first);
    for (uint32_t i = range.first; i < range.end; i++)
        folder->entries[i].key = folding->steps.items[folder->entries[i].key].size;
    sort_by_key(folder->entries + range.first, range.end - range.first);
}

void recursion_fold(struct filtered_run *filtered, uint32_t row_count) {
    const size_t most_nodes = tree_count_slots(&filtered->tree);
    const size_t workers = tree_pass_workers(&filtered->tree, row_count);
    if (most_nodes > INT32_MAX)
        memory_exhausted();
    struct folder folder = {filtered,
                            allocate_zeroed(workers, sizeof *folder.foldings),
                            allocate(filtered->count, sizeof *folder.entries),
                            allocate(most_nodes, sizeof *folder.nodes),
                            allocate(most_nodes, sizeof *folder.repeats),
                            .node_count = 1};
    for (size_t i = 0; i < workers; i++)
        folder.foldings[i].innermost = allocate_zeroed(row_count, sizeof(uint32_t));
    tree_pass_run(&filtered->tree, (struct tree_pass){fold_slice, &folder, .workers = workers});
    folder.nodes[0] = (struct node){.end = folder.node_count};
    folder.repeats[0] = 1;
    filtered_run_replace_tree(filtered, (struct preorder_tree){folder.nodes, folder.node_count});
    filtered_run_replace_entries(filtered, folder.entries);
    sort_by_key(folder.entries, filtered->count); /* any slice may have stacks with no frame left */
    filtered->repeats = folder.repeats;
    free(filtered->states);
    filtered->states = NULL;
    for (size_t i = 0; i < workers; i++) {
        VECTOR_RELEASE(folder.foldings[i].steps);
        VECTOR_RELEASE(folder.foldings[i].turns);
        free(folder.foldings[i].innermost);
    }
    free(folder.foldings);
}
