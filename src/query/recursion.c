#include "query/recursion.h"

#include "base/pages.h"
#include "base/pool.h"

#include <sched.h>

enum { LONGEST_CYCLE = 64 };

/* A step of a folded stack, which stands for the stack that ends in it. Those that can still be
 * reached come from ancestors of the old node at hand. So a step is kept, and known, by the level
 * of its old node, and all of them stay in the nearest cache. Step 0 is the root. */
struct step {
    /* Bit n is set if the step n + 1 above has its row. Longer cycles are left as they are. */
    uint64_t echoes;
    uint32_t parent, row, depth;
    uint32_t namesake; /* the nearest step above with its row, or 0 */
    uint32_t slack;    /* no cycle that it is repeating ends fewer steps below */
    uint32_t draft;
};

/* A node of the new tree, in the order in which they were met. */
struct draft {
    uint32_t parent, frame;
    uint32_t size; /* of its subtree; then its place in the new tree */
    uint32_t next_free;
};

/* The completion of a cycle. A stack's form a chain, from inner cycles to outer ones. */
struct turn {
    uint32_t depth, length, count, outer;
    uint32_t draft; /* the last of the cycle */
};

/* What a node of the old tree has become. */
struct position {
    uint32_t step, last_turn;
};

/* A worker's, for one slice at a time. */
struct folding {
    VECTOR(struct draft) drafts;
    VECTOR(struct turn) turns;
    uint32_t *innermost; /* by row: its last step on the stack at hand, or 0 */
    char gap[128];       /* keeps other workers off its cache lines */
};

/* The way through one slice. */
struct descent {
    struct folding *folding;
    struct step *steps;
    struct position *positions; /* by level */
    uint32_t level;
    struct position here;
    uint32_t draft_count;
};

struct folder {
    const struct filtered_run *filtered;
    struct folding *foldings;
    struct keyed_id *entries; /* the new ones */
    struct node *nodes;
    struct repeats repeats;
    uint32_t node_count;        /* so far */
    atomic_size_t slices_given; /* their places in the new tree */
};

static inline void move_to(struct descent *descent, struct position target) {
    const struct step *steps = descent->steps;
    uint32_t *innermost = descent->folding->innermost;
    uint32_t shared = target.step;
    for (uint32_t at = descent->here.step; at != shared;) {
        if (at < shared) {
            shared = steps[shared].parent;
        } else {
            innermost[steps[at].row] = steps[at].namesake;
            at = steps[at].parent;
        }
    }
    /* These were folded away below a node that has now been left. */
    for (uint32_t at = target.step; at != shared; at = steps[at].parent)
        innermost[steps[at].row] = MAX(innermost[steps[at].row], at);
    descent->here = target;
}

static inline uint64_t echoes_of(const struct step *namesake, uint32_t depth) {
    const uint32_t distance = depth - namesake->depth;
    const uint64_t if_near = -(uint64_t)((namesake->depth != 0) & (distance <= LONGEST_CYCLE));
    return (namesake->echoes << 1 | 1) << (distance - 1) % LONGEST_CYCLE & if_near;
}

/* Of the shortest cycle among them; the longest allowed if there is none. */
static inline uint32_t shortest_length(uint64_t echoes) {
    return (uint32_t)__builtin_ctzll(echoes | UINT64_C(1) << (LONGEST_CYCLE - 1)) + 1;
}

/* The length of the shortest cycle that the step would repeat; else 0, and it gets its slack. */
static inline uint32_t find_cycle(const struct step *steps, struct step *step) {
    const struct step *above = &steps[step->parent];
    const uint32_t going_on = above->slack + LONGEST_CYCLE * !(step->echoes & above->echoes);
    step->slack = MIN(going_on, shortest_length(step->echoes & ~above->echoes)) - 1;
    if (step->slack)
        return 0;
    step->slack = LONGEST_CYCLE;
    uint64_t echoes = step->echoes;
    for (uint32_t run = 1; echoes; run++, above = &steps[above->parent]) {
        if (shortest_length(echoes) == run)
            return run;
        step->slack = MIN(step->slack, shortest_length(echoes) - run);
        echoes &= above->echoes;
    }
    return 0;
}

static struct position complete_turn(struct folding *folding, const struct step *steps,
                                     struct position from, uint32_t length) {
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
                              is_same ? turns[earlier].outer : earlier, steps[from.step].draft};
    VECTOR_PUSH(folding->turns, turn);
    return (struct position){from.step, (uint32_t)folding->turns.count - 1};
}

static inline void add_step(struct descent *descent, uint32_t row, uint32_t frame) {
    struct folding *folding = descent->folding;
    struct step *steps = descent->steps;
    const struct step *above = &steps[descent->here.step];
    const uint32_t namesake = folding->innermost[row];
    struct step *step = &steps[descent->level];
    *step = (struct step){echoes_of(&steps[namesake], above->depth + 1),
                          descent->here.step,
                          row,
                          above->depth + 1,
                          namesake,
                          .draft = descent->draft_count};
    const uint32_t length = find_cycle(steps, step);
    if (length) {
        move_to(descent, complete_turn(folding, steps, descent->here, length));
        return;
    }
    descent->here.step = folding->innermost[row] = descent->level;
    folding->drafts.items[descent->draft_count++] = (struct draft){above->draft, frame, .size = 1};
}

static inline void go_down(struct descent *descent, uint32_t row, uint32_t frame) {
    descent->positions[descent->level++] = descent->here;
    if (row)
        add_step(descent, row, frame);
}

/* Gives those entries of the slice their drafts as keys. */
__attribute__((flatten)) static void fold_stacks(const struct folder *folder,
                                                 struct folding *folding, struct tree_slice *slice,
                                                 struct segment range) {
    const struct keyed_id *entries = folder->filtered->entries;
    const struct node *nodes = slice->nodes;
    const size_t slots = tree_slice_slot_count(slice);
    struct descent descent = {folding, .draft_count = 1};
    descent.steps = tree_slice_scratch(slice, sizeof(struct step) + sizeof(struct position) +
                                                  2 * sizeof(uint32_t));
    descent.positions = (struct position *)(descent.steps + slots);
    uint32_t *rows = (uint32_t *)(descent.positions + slots);
    uint32_t *levels = rows + slots;
    filtered_run_find_slice_rows(folder->filtered, slice, rows);
    VECTOR_RESERVE(folding->drafts, slots);
    folding->turns.count = 0;
    VECTOR_PUSH(folding->turns, (struct turn){0});
    descent.steps[0] = (struct step){0};
    folding->drafts.items[0] = (struct draft){0};
    levels[0] = 0;
    for (uint32_t slot = 1; slot < slice->ancestors.count; slot++) {
        go_down(&descent, rows[slot], nodes[slice->ancestors.items[slot]].frame);
        levels[slot] = slot;
    }
    uint32_t last = nodes[slice->first].parent;
    for (uint32_t node = slice->first, entry = range.first; entry < range.end; last = node++) {
        while (nodes[node].end <= entries[entry].key)
            node = nodes[node].end;
        if (nodes[node].parent != last) {
            descent.level = levels[tree_slice_slot(slice, nodes[node].parent)];
            move_to(&descent, descent.positions[descent.level]);
        }
        const size_t slot = slice->ancestors.count + (node - slice->first);
        if (node)
            go_down(&descent, rows[slot], nodes[node].frame);
        levels[slot] = descent.level;
        for (; entry < range.end && entries[entry].key == node; entry++)
            folder->entries[entry] =
                (struct keyed_id){descent.steps[descent.here.step].draft, entries[entry].id};
    }
    move_to(&descent, (struct position){0});
    folding->drafts.count = descent.draft_count;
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
    struct draft *drafts = folding->drafts.items;
    for (size_t i = folding->drafts.count - 1; i > 0; i--)
        drafts[drafts[i].parent].size += drafts[i].size;
    drafts[0].size = 0;
    drafts[0].next_free = first;
    for (size_t i = 1; i < folding->drafts.count; i++) {
        struct draft *parent = &drafts[drafts[i].parent];
        const uint32_t node = parent->next_free;
        parent->next_free += drafts[i].size;
        folder->nodes[node] = (struct node){parent->size, drafts[i].frame, parent->next_free};
        drafts[i].size = node;
        drafts[i].next_free = node + 1;
    }
}

static void count_repeats(const struct folder *folder, const struct folding *folding) {
    const struct draft *drafts = folding->drafts.items;
    for (size_t i = 1; i < folding->turns.count; i++) {
        const struct turn turn = folding->turns.items[i];
        for (uint32_t left = turn.length, at = turn.draft; left; left--, at = drafts[at].parent)
            repeats_raise(folder->repeats, drafts[at].size, turn.count);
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
    const size_t count = folding->drafts.count - 1;
    const uint32_t first = take_places(folder, slice->index, count);
    pages_provide(folder->nodes + first, count * sizeof *folder->nodes);
    lay_out(folder, folding, first);
    count_repeats(folder, folding);
    for (uint32_t i = range.first; i < range.end; i++)
        folder->entries[i].key = folding->drafts.items[folder->entries[i].key].size;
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
                            repeats_new(most_nodes),
                            .node_count = 1};
    for (size_t i = 0; i < workers; i++)
        folder.foldings[i].innermost = allocate_zeroed(row_count, sizeof(uint32_t));
    tree_pass_run(&filtered->tree, (struct tree_pass){fold_slice, &folder, .workers = workers});
    folder.nodes[0] = (struct node){.end = folder.node_count};
    filtered_run_replace_tree(filtered, (struct preorder_tree){folder.nodes, folder.node_count});
    filtered_run_replace_entries(filtered, folder.entries);
    sort_by_key(folder.entries, filtered->count); /* any slice may have stacks with no frame left */
    filtered->repeats = folder.repeats;
    free(filtered->states);
    filtered->states = NULL;
    for (size_t i = 0; i < workers; i++) {
        VECTOR_RELEASE(folder.foldings[i].drafts);
        VECTOR_RELEASE(folder.foldings[i].turns);
        free(folder.foldings[i].innermost);
    }
    free(folder.foldings);
}
