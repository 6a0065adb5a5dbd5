/* A node that completes a cycle is left out, and what is below it moves up to the node that it
 * repeats. That subtree is put off until the node has had its own, so the new tree is made in
 * preorder, with one stack. */
#include "query/recursion.h"

#include "base/pages.h"

enum { LONGEST_CYCLE = 64 };

/* A step of the folded stack at hand, by depth. Step 0 is the root. */
struct step {
    /* Bit n is set if the step n + 1 above has its row. Longer cycles are left as they are. */
    uint64_t echoes;
    uint32_t slack; /* no cycle that it is repeating ends fewer steps below */
    uint32_t row;
    uint32_t namesake;  /* the nearest step above with its row, or 0 */
    uint32_t node;      /* in the new tree */
    uint32_t own_end;   /* the slot after its old subtree */
    uint32_t end;       /* the same of that or of a turn's, whichever is being folded */
    uint32_t last_turn; /* on the way to that subtree */
    uint32_t put_off;   /* the first of the turns that wait for it, or 0 */
};

/* The completion of a cycle. A stack's form a chain, from inner cycles to outer ones. */
struct turn {
    uint32_t depth, length, count, outer;
    uint32_t slot; /* that completed it */
    uint32_t next_put_off;
};

/* A worker's, for one slice at a time. */
struct folding {
    VECTOR(struct step) steps;
    VECTOR(struct turn) turns;
    uint32_t *innermost; /* by row: its last step, or 0 */
    char gap[128];       /* keeps other workers off its cache lines */
};

/* By slot of a slice. */
struct slots {
    uint32_t *rows; /* 0 where there is nothing to keep */
    uint32_t *frames, *ends;
    uint32_t *new_nodes;
};

struct folder {
    const struct filtered_run *filtered;
    struct folding *foldings;
    struct keyed_id *entries; /* the new ones */
    struct node *nodes;
    struct repeats repeats;
    /* Each slice with entries has room for a node in each slot, so that none waits for another. */
    uint32_t *first_nodes; /* by slice */
    size_t node_count;
};

static struct slots survey_slice(const struct filtered_run *filtered, struct tree_slice *slice,
                                 struct segment range) {
    const size_t count = tree_slice_slot_count(slice);
    uint32_t *rows = tree_slice_scratch(slice, 4 * sizeof *rows);
    uint32_t *frames = rows + count;
    uint32_t *ends = frames + count;
    uint32_t *has_entry = memset(ends + count, 0, count * sizeof *has_entry);
    filtered_run_find_slice_rows(filtered, slice, rows);
    const struct tree_slice fixed = *slice;
    for (uint32_t i = range.first; i < range.end; i++)
        has_entry[tree_slice_slot(&fixed, filtered->entries[i].key)] = true;
    for (uint32_t slot = (uint32_t)count, next_entry = slot; slot--;) {
        const struct node *node = &fixed.nodes[tree_slice_node(&fixed, slot)];
        frames[slot] = node->frame;
        ends[slot] = tree_slice_slot(&fixed, MIN(node->end, fixed.end));
        next_entry = has_entry[slot] ? slot : next_entry;
        rows[slot] *= next_entry < ends[slot];
    }
    return (struct slots){rows, frames, ends, has_entry};
}

/* Of the shortest cycle among them; the longest allowed if there is none. */
static inline uint32_t shortest_length(uint64_t echoes) {
    return (uint32_t)__builtin_ctzll(echoes | UINT64_C(1) << (LONGEST_CYCLE - 1)) + 1;
}

/* For a step that has a namesake so near: the length of the shortest cycle that it would repeat.
 * Else 0, and it gets its echoes and its slack. */
static inline uint32_t find_cycle(struct step *step, uint32_t distance) {
    const struct step *above = step - 1;
    uint64_t echoes = step->echoes = ((step - distance)->echoes << 1 | 1) << (distance - 1);
    step->slack = MIN(above->slack, shortest_length(echoes & ~above->echoes)) - 1;
    if (step->slack)
        return 0;
    step->slack = LONGEST_CYCLE;
    for (uint32_t run = 1; echoes; run++, above--) {
        if (shortest_length(echoes) == run)
            return run;
        step->slack = MIN(step->slack, shortest_length(echoes) - run);
        echoes &= above->echoes;
    }
    return 0;
}

/* The slot, which is below `above`, repeats the step so far above it. Gives that one's node. */
static uint32_t complete_turn(struct folding *folding, struct repeats repeats, struct step *above,
                              uint32_t length, uint32_t slot) {
    struct step *repeated = above + 1 - length;
    const uint32_t depth = (uint32_t)(repeated - folding->steps.items);
    const struct turn *turns = folding->turns.items;
    uint32_t earlier = above->last_turn;
    while (turns[earlier].depth > depth ||
           (turns[earlier].depth == depth && turns[earlier].length < length))
        earlier = turns[earlier].outer;
    const bool is_same = turns[earlier].depth == depth && turns[earlier].length == length;
    const struct turn turn = {depth,
                              length,
                              is_same ? turns[earlier].count + 1 : 2,
                              is_same ? turns[earlier].outer : earlier,
                              slot,
                              repeated->put_off};
    for (uint32_t i = 0; i < length; i++)
        repeats_raise(repeats, (repeated - i)->node, turn.count);
    repeated->put_off = (uint32_t)folding->turns.count;
    VECTOR_PUSH(folding->turns, turn);
    return repeated->node;
}

/* Gives the first slot below the next turn that waits for the step. */
static uint32_t take_up_turn(const struct folding *folding, struct step *step, struct slots slots) {
    const struct turn *turn = &folding->turns.items[step->put_off];
    step->last_turn = step->put_off;
    step->put_off = turn->next_put_off;
    step->end = slots.ends[turn->slot];
    return turn->slot + 1;
}

/* Makes new nodes from `count` on, and gives the number of the next. */
static uint32_t fold_stacks(const struct folder *folder, struct folding *folding,
                            struct slots slots, uint32_t slot_count, uint32_t count) {
    VECTOR_RESERVE(folding->steps, slot_count);
    folding->turns.count = 0;
    VECTOR_PUSH(folding->turns, (struct turn){0});
    struct step *steps = folding->steps.items;
    struct node *nodes = folder->nodes;
    uint32_t *innermost = folding->innermost;
    steps[0] = (struct step){.slack = LONGEST_CYCLE, .end = slot_count};
    for (uint32_t slot = 0, depth = 0; depth || slot < slot_count;) {
        struct step *step = &steps[depth];
        if (slot == step->end && step->put_off) {
            slot = take_up_turn(folding, step, slots);
        } else if (slot == step->end) {
            innermost[step->row] = step->namesake;
            nodes[step->node].end = count;
            slot = step->own_end;
            depth--;
        } else if (!slots.rows[slot]) {
            slots.new_nodes[slot++] = step->node;
        } else {
            const uint32_t row = slots.rows[slot];
            const uint32_t end = slots.ends[slot];
            const uint32_t namesake = innermost[row];
            step[1] = (struct step){.slack = LONGEST_CYCLE,
                                    .row = row,
                                    .namesake = namesake,
                                    .node = count,
                                    .own_end = end,
                                    .end = end,
                                    .last_turn = step->last_turn};
            const uint32_t length = namesake && depth - namesake < LONGEST_CYCLE
                                        ? find_cycle(step + 1, depth + 1 - namesake)
                                        : 0;
            if (length) {
                slots.new_nodes[slot] = complete_turn(folding, folder->repeats, step, length, slot);
                slot = end;
                continue;
            }
            innermost[row] = ++depth;
            nodes[count] = (struct node){step->node, .frame = slots.frames[slot]};
            slots.new_nodes[slot++] = count++;
        }
    }
    return count;
}

static struct segment entries_of(const struct folder *folder, const struct tree_slice *slice) {
    return filtered_run_slice(folder->filtered, (struct segment){.end = folder->filtered->count},
                              slice);
}

static void make_room(void *context, struct tree_slice *slice) {
    struct folder *folder = context;
    const struct segment range = entries_of(folder, slice);
    folder->first_nodes[slice->index] = (uint32_t)folder->node_count;
    folder->node_count += range.first < range.end ? tree_slice_slot_count(slice) : 0;
    if (folder->node_count > INT32_MAX)
        memory_exhausted();
}

static void fold_slice(void *context, struct tree_slice *slice) {
    const struct folder *folder = context;
    const struct segment range = entries_of(folder, slice);
    if (range.first == range.end)
        return;
    const struct slots slots = survey_slice(folder->filtered, slice, range);
    const uint32_t room = (uint32_t)tree_slice_slot_count(slice);
    const uint32_t first = folder->first_nodes[slice->index];
    pages_provide(folder->nodes + first, room * sizeof *folder->nodes);
    const uint32_t end = fold_stacks(folder, &folder->foldings[slice->worker], slots, room, first);
    /* No entry is at these, as at any node that a filter has emptied. */
    for (uint32_t spare = end; spare < first + room; spare++)
        folder->nodes[spare] = (struct node){.end = spare + 1};
    for (uint32_t i = range.first; i < range.end; i++) {
        const struct keyed_id entry = folder->filtered->entries[i];
        folder->entries[i] =
            (struct keyed_id){slots.new_nodes[tree_slice_slot(slice, entry.key)], entry.id};
    }
    sort_by_key(folder->entries + range.first, range.end - range.first);
}

void recursion_fold(struct filtered_run *filtered, uint32_t row_count) {
    const size_t workers = tree_pass_workers(&filtered->tree, row_count);
    struct folder folder = {filtered, allocate_zeroed(workers, sizeof *folder.foldings),
                            allocate(filtered->count, sizeof *folder.entries),
                            .first_nodes =
                                allocate(tree_most_slices(&filtered->tree), sizeof(uint32_t)),
                            .node_count = 1};
    tree_pass_run(&filtered->tree, (struct tree_pass){make_room, &folder, .workers = 1});
    folder.nodes = allocate(folder.node_count, sizeof *folder.nodes);
    folder.nodes[0] = (struct node){.end = (uint32_t)folder.node_count};
    folder.repeats = repeats_new(folder.node_count);
    for (size_t i = 0; i < workers; i++)
        folder.foldings[i].innermost = allocate_zeroed(row_count, sizeof(uint32_t));
    tree_pass_run(&filtered->tree, (struct tree_pass){fold_slice, &folder, .workers = workers});
    filtered_run_replace_tree(filtered, (struct preorder_tree){folder.nodes, folder.nodes[0].end});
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
    free(folder.first_nodes);
}
