#include "query/recursion.h"

#include "query/walk.h"

/* Longer cycles are left as they are, which bounds the work per frame. */
enum { LONGEST_CYCLE = 64 };

struct folded_node {
    uint32_t row, repeats;
};

/* Where a stack stands after folding. Steps that completed a turn of a cycle form a chain of
 * indexes into `positions`, from inner cycles to outer ones; 0 ends it. */
struct position {
    uint32_t node;
    uint32_t last_turn;
    uint32_t length, turns, outer_turn; /* if this step completed a turn */
};

struct folding {
    VECTOR(struct node) nodes;
    VECTOR(struct folded_node) details;
    VECTOR(struct position) positions; /* after 0, 1, 2... steps of the walk */
    uint32_t *on_path;                 /* by row: how often the unfolded stack holds it */
};

static uint32_t parent_of(const struct folding *folding, uint32_t node) {
    return folding->nodes.items[node].parent;
}

static uint32_t row_of(const struct folding *folding, uint32_t node) {
    return folding->details.items[node].row;
}

/* If calling `row` from `node` would complete a repeat, the node that ends its first turn; else 0.
 */
static uint32_t find_repeat(const struct folding *folding, uint32_t node, uint32_t row,
                            uint32_t *length) {
    uint32_t candidate = node;
    for (*length = 1; candidate && *length <= LONGEST_CYCLE;
         ++*length, candidate = parent_of(folding, candidate)) {
        if (row_of(folding, candidate) != row)
            continue;
        uint32_t second = node;
        uint32_t first = parent_of(folding, candidate);
        while (second != candidate && first && row_of(folding, first) == row_of(folding, second)) {
            first = parent_of(folding, first);
            second = parent_of(folding, second);
        }
        if (second == candidate)
            return candidate;
    }
    return 0;
}

static struct position complete_turn(struct folding *folding, uint32_t end, uint32_t length) {
    const struct position *positions = folding->positions.items;
    const struct position *earlier = &positions[VECTOR_LAST(folding->positions).last_turn];
    while (earlier->node > end || (earlier->node == end && earlier->length < length))
        earlier = &positions[earlier->outer_turn];
    const bool is_same = earlier->node == end && earlier->length == length;
    const struct position turn = {end, (uint32_t)folding->positions.count, length,
                                  is_same ? earlier->turns + 1 : 2,
                                  is_same ? earlier->outer_turn : (uint32_t)(earlier - positions)};
    for (uint32_t node = end; length--; node = parent_of(folding, node))
        folding->details.items[node].repeats =
            MAX(folding->details.items[node].repeats, turn.turns);
    return turn;
}

static struct position fold_step(struct folding *folding, uint32_t row, uint32_t frame) {
    const struct position from = VECTOR_LAST(folding->positions);
    if (!row)
        return from;
    uint32_t length = 0;
    const uint32_t cycle_end =
        folding->on_path[row] ? find_repeat(folding, from.node, row, &length) : 0;
    if (cycle_end)
        return complete_turn(folding, cycle_end, length);
    VECTOR_PUSH(folding->nodes, (struct node){from.node, frame, 0});
    VECTOR_PUSH(folding->details, (struct folded_node){row, 1});
    return (struct position){.node = (uint32_t)folding->nodes.count - 1,
                             .last_turn = from.last_turn};
}

static void fold_entries(struct folding *folding, struct filtered_run *filtered) {
    struct keyed_id *entries = filtered_run_own_entries(filtered);
    struct walk walk = {.filtered = filtered};
    VECTOR_PUSH(folding->positions, (struct position){0});
    for (uint32_t entry = 0; entry < filtered->count; entry++) {
        const uint32_t node = entries[entry].key;
        for (struct walk_step step; walk_leave(&walk, node, &step);)
            folding->on_path[step.row]--;
        const size_t first = walk_enter(&walk, node);
        folding->positions.count = first + 1;
        for (size_t i = first; i < walk.path.count; i++) {
            const struct walk_step *step = &walk.path.items[i];
            const struct position next =
                fold_step(folding, step->row, filtered->tree.nodes[step->node].frame);
            VECTOR_PUSH(folding->positions, next);
            folding->on_path[step->row]++;
        }
        entries[entry].key = VECTOR_LAST(folding->positions).node;
    }
    VECTOR_RELEASE(folding->positions);
    VECTOR_RELEASE(walk.path);
}

void recursion_fold(struct filtered_run *filtered, uint32_t row_count) {
    struct folding folding = {.on_path = allocate_zeroed(row_count, sizeof(uint32_t))};
    VECTOR_PUSH(folding.nodes, (struct node){0});
    VECTOR_PUSH(folding.details, (struct folded_node){0, 1});
    fold_entries(&folding, filtered);
    struct keyed_id *entries = filtered_run_own_entries(filtered);
    struct node *placed = folding.nodes.items;
    filtered_run_replace_tree(filtered, preorder_tree_build(placed, folding.nodes.count, NULL));
    filtered->repeats = allocate(folding.nodes.count, sizeof *filtered->repeats);
    for (size_t i = 0; i < folding.nodes.count; i++)
        filtered->repeats[placed[i].frame] = folding.details.items[i].repeats;
    for (uint32_t i = 0; i < filtered->count; i++)
        entries[i].key = placed[entries[i].key].frame;
    sort_by_key(entries, filtered->count);
    free(filtered->states);
    filtered->states = NULL;
    free(folding.on_path);
    VECTOR_RELEASE(folding.nodes);
    VECTOR_RELEASE(folding.details);
}
