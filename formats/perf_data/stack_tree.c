#include "formats/perf_data/stack_tree.h"

#include <stdbool.h>
#include <string.h>

enum {
    FIRST_SLOTS = 1 << 10,
    STACKS_IN_HAND = 32, /* whose cache misses overlap */
    SLOTS_FETCHED = 10,  /* for each, as most stacks leave the known tree near their leaf */
    FETCH_AHEAD = 24,
};

/* Two branches are taken for one only if they start with the same place and have the same hash. */
struct branch {
    uint64_t hash;
    uint32_t first; /* in the tree's places */
    uint32_t count;
};

struct lookup {
    const uint64_t *places, *hashes;
    size_t count;
    size_t guess;    /* so many places precede the branch that the stack probably ends in */
    uint32_t branch; /* that one, plus one; 0 for no guess */
};

/* For any one place a bijection, and likewise for any one hash before it. Each step waits for the
 * last, so the place is mixed apart from that chain. */
static uint64_t hash_on(uint64_t hash, uint64_t place) {
    const uint64_t spread = place * 0x9e3779b97f4a7c15U;
    return (hash << 27 | hash >> 37) * 5 + (spread ^ spread >> 32) * 0xd6e8feb86659fd93U;
}

/* A slot holds a branch's index plus one within the mask, and more bits of its hash above that. */
static uint32_t home(const struct stack_tree *tree, uint64_t hash) {
    return (uint32_t)(hash >> 32) & tree->slot_mask;
}

/* The next slot from `at` that is free, or may be that of the hash. */
static uint32_t next_candidate(const struct stack_tree *tree, uint32_t at, uint64_t hash) {
    while (tree->slots[at] && (tree->slots[at] ^ (uint32_t)hash) > tree->slot_mask)
        at = (at + 1) & tree->slot_mask;
    return at;
}

static void file_branch(const struct stack_tree *tree, uint32_t at, size_t index) {
    tree->slots[at] =
        ((uint32_t)tree->branches.items[index].hash & ~tree->slot_mask) | (uint32_t)(index + 1);
}

/* Absent hashes are looked for often, so the table is kept sparse. */
static void make_room(struct stack_tree *tree) {
    if ((tree->branches.count + STACKS_IN_HAND) * 3 <= tree->slot_mask)
        return;
    if (tree->slot_mask >= INT32_MAX)
        memory_exhausted();
    tree->slot_mask = tree->slots ? tree->slot_mask * 2 + 1 : FIRST_SLOTS - 1;
    free(tree->slots);
    tree->slots = allocate_zeroed((size_t)tree->slot_mask + 1, sizeof *tree->slots);
    const struct branch *branches = tree->branches.items;
    for (size_t i = 0; i < tree->branches.count; i++) {
        if (i + FETCH_AHEAD < tree->branches.count)
            __builtin_prefetch(&tree->slots[home(tree, branches[i + FETCH_AHEAD].hash)], 1);
        uint32_t at = home(tree, branches[i].hash);
        while (tree->slots[at])
            at = (at + 1) & tree->slot_mask;
        file_branch(tree, at, i);
    }
}

static void hash_prefixes(const struct stack_tree *tree, const struct lookup *lookup,
                          uint64_t *hashes) {
    uint64_t hash = 0x243f6a8885a308d3U;
    for (size_t i = 0; i < lookup->count; i++)
        hashes[i] = hash = hash_on(hash, lookup->places[i]);
    for (size_t back = 1; lookup->count && back <= SLOTS_FETCHED; back++)
        __builtin_prefetch(
            &tree->slots[home(tree, hashes[lookup->count - MIN(back, lookup->count)])]);
}

static void guess_branch(const struct stack_tree *tree, struct lookup *lookup) {
    size_t guess = lookup->count;
    uint32_t slot = 0;
    while (guess && !slot) {
        const uint64_t hash = lookup->hashes[--guess];
        slot = tree->slots[next_candidate(tree, home(tree, hash), hash)];
    }
    lookup->guess = guess;
    lookup->branch = slot & tree->slot_mask;
    if (slot)
        __builtin_prefetch(&tree->branches.items[lookup->branch - 1]);
}

static bool starts_at(const struct stack_tree *tree, const struct branch *branch,
                      const struct lookup *lookup, size_t depth) {
    return branch->hash == lookup->hashes[depth] &&
           tree->places.items[branch->first] == lookup->places[depth];
}

/* Follows a branch that starts at `*depth` as far as the stack does, and returns the last node. */
static uint32_t follow(const struct stack_tree *tree, const struct branch *branch,
                       const struct lookup *lookup, size_t *depth) {
    const uint64_t *known = tree->places.items + branch->first;
    const uint64_t *wanted = lookup->places + *depth;
    const size_t most = MIN(branch->count, lookup->count - *depth);
    uint32_t shared = 1;
    while (shared < most && known[shared] == wanted[shared])
        shared++;
    *depth += shared;
    return branch->first + shared;
}

static uint32_t add_branch(struct stack_tree *tree, const struct lookup *lookup, size_t depth,
                           uint32_t slot) {
    const size_t first = tree->places.count;
    const size_t count = lookup->count - depth;
    if (first + count >= INT32_MAX)
        memory_exhausted();
    VECTOR_RESERVE(tree->places, first + count);
    memcpy(tree->places.items + first, lookup->places + depth, count * sizeof(uint64_t));
    tree->places.count += count;
    VECTOR_PUSH(tree->branches,
                (struct branch){lookup->hashes[depth], (uint32_t)first, (uint32_t)count});
    file_branch(tree, slot, tree->branches.count - 1);
    return (uint32_t)tree->places.count;
}

/* The guess only saves steps: from wherever it leads, this goes on branch by branch. */
static uint32_t resolve(struct stack_tree *tree, const struct lookup *lookup,
                        struct stack_batch *batch) {
    size_t depth = 0;
    uint32_t node = 0;
    const struct branch *guessed =
        lookup->branch ? &tree->branches.items[lookup->branch - 1] : NULL;
    if (guessed && starts_at(tree, guessed, lookup, lookup->guess)) {
        depth = lookup->guess;
        node = follow(tree, guessed, lookup, &depth);
    }
    while (depth < lookup->count) {
        const uint64_t hash = lookup->hashes[depth];
        const struct branch *branch = NULL;
        uint32_t at = next_candidate(tree, home(tree, hash), hash);
        for (; tree->slots[at]; at = next_candidate(tree, (at + 1) & tree->slot_mask, hash)) {
            branch = &tree->branches.items[(tree->slots[at] & tree->slot_mask) - 1];
            if (starts_at(tree, branch, lookup, depth))
                break;
        }
        if (!branch || !tree->slots[at]) {
            VECTOR_PUSH(batch->new_branches,
                        (struct new_branch){node, (uint32_t)(lookup->count - depth)});
            return add_branch(tree, lookup, depth, at);
        }
        node = follow(tree, branch, lookup, &depth);
    }
    return node;
}

static void resolve_some(struct stack_tree *tree, struct stack_batch *batch, size_t first,
                         size_t count) {
    const struct place_range *ranges = batch->stacks.items + first;
    struct lookup lookups[STACKS_IN_HAND];
    size_t place_count = 0;
    for (size_t i = 0; i < count; i++)
        place_count += ranges[i].count;
    VECTOR_RESERVE(tree->hashes, place_count + 1);
    make_room(tree);
    uint64_t *hashes = tree->hashes.items;
    for (size_t i = 0; i < count; hashes += ranges[i++].count) {
        lookups[i] = (struct lookup){.places = batch->places.items + ranges[i].first,
                                     .hashes = hashes,
                                     .count = ranges[i].count};
        hash_prefixes(tree, &lookups[i], hashes);
    }
    for (size_t i = 0; i < count; i++)
        guess_branch(tree, &lookups[i]);
    for (size_t i = 0; i < count; i++)
        if (lookups[i].branch)
            __builtin_prefetch(
                &tree->places.items[tree->branches.items[lookups[i].branch - 1].first]);
    for (size_t i = 0; i < count; i++)
        batch->nodes.items[first + i] = resolve(tree, &lookups[i], batch);
}

static void number_places(struct stack_tree *tree, struct stack_batch *batch, size_t first) {
    const size_t count = tree->places.count - first;
    VECTOR_RESERVE(batch->node_places, count);
    batch->node_places.count = count;
    batch->new_places.count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t *place = &tree->places.items[first + i];
        if (i + FETCH_AHEAD < count)
            word_map_foresee(&tree->place_numbers, place[FETCH_AHEAD]);
        uint32_t *number = word_map_slot(&tree->place_numbers, *place);
        if (*number == WORD_MAP_NEW) {
            *number = (uint32_t)tree->place_numbers.count - 1;
            VECTOR_PUSH(batch->new_places, *place);
        }
        batch->node_places.items[i] = *number;
    }
}

void stack_tree_resolve(struct stack_tree *tree, struct stack_batch *batch) {
    const size_t count = batch->stacks.count;
    const size_t known = tree->places.count;
    VECTOR_RESERVE(batch->nodes, count);
    batch->nodes.count = count;
    batch->new_branches.count = 0;
    for (size_t first = 0; first < count; first += STACKS_IN_HAND)
        resolve_some(tree, batch, first, MIN(STACKS_IN_HAND, count - first));
    number_places(tree, batch, known);
}

void stack_tree_release(struct stack_tree *tree) {
    VECTOR_RELEASE(tree->places);
    VECTOR_RELEASE(tree->branches);
    VECTOR_RELEASE(tree->hashes);
    word_map_release(&tree->place_numbers);
    free(tree->slots);
    *tree = (struct stack_tree){0};
}

void stack_batch_release(struct stack_batch *batch) {
    VECTOR_RELEASE(batch->places);
    VECTOR_RELEASE(batch->stacks);
    VECTOR_RELEASE(batch->nodes);
    VECTOR_RELEASE(batch->new_branches);
    VECTOR_RELEASE(batch->node_places);
    VECTOR_RELEASE(batch->new_places);
}
