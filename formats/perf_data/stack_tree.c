#include "formats/perf_data/stack_tree.h"

#include <stdbool.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    FIRST_SLOTS = 1 << 10,
    BUCKET_SLOTS = 8,
    STACKS_IN_HAND = 64, /* whose cache misses overlap */
    PREFIXES_AT_ONCE = 3,
    FETCH_AHEAD = 24,
};

/* Two branches are taken for one only if they start with the same place and have the same hash. */
struct branch {
    uint64_t hash;
    uint32_t first; /* in the tree's places */
    uint32_t count;
};

struct lookup {
    const uint32_t *places;
    const uint64_t *hashes;
    size_t count;
    size_t guess;    /* so many places precede the branch that the stack probably ends in */
    uint32_t branch; /* that one, plus one; 0 for no guess */
};

/* For any one place a bijection, and likewise for any one hash before it. */
static uint64_t hash_on(uint64_t hash, uint32_t place) {
    return ((hash << 32 | hash >> 32) ^ place) * 0x9e3779b97f4a7c15U;
}

/* A slot holds a branch's index plus one within the mask, and more bits of its hash above that. A
 * search starts at the first slot of a bucket, which lies within a cache line. */
static uint32_t home(const struct stack_tree *tree, uint64_t hash) {
    return (uint32_t)((hash >> 32) * (tree->slot_mask + UINT64_C(1)) >> 32) & ~(BUCKET_SLOTS - 1U);
}

static uint32_t tag_of(const struct stack_tree *tree, uint64_t hash) {
    return (uint32_t)hash & ~tree->slot_mask;
}

/* A bit for each slot of a bucket whose bits under `mask` are `wanted`. */
static inline unsigned match_bucket(const uint32_t *bucket, uint32_t mask, uint32_t wanted) {
#ifdef __SSE2__
    const __m128i masks = _mm_set1_epi32((int)mask);
    const __m128i values = _mm_set1_epi32((int)wanted);
    const __m128i *halves = (const void *)bucket;
    const __m128i both = _mm_packs_epi32(_mm_cmpeq_epi32(_mm_and_si128(halves[0], masks), values),
                                         _mm_cmpeq_epi32(_mm_and_si128(halves[1], masks), values));
    return (unsigned)_mm_movemask_epi8(_mm_packs_epi16(both, _mm_setzero_si128()));
#else
    unsigned matches = 0;
    for (unsigned i = 0; i < BUCKET_SLOTS; i++)
        matches |= (unsigned)((bucket[i] & mask) == wanted) << i;
    return matches;
#endif
}

static uint32_t next_bucket(const struct stack_tree *tree, uint32_t at) {
    return (at + BUCKET_SLOTS) & tree->slot_mask;
}

static void file_branch(const struct stack_tree *tree, size_t index) {
    const uint64_t hash = tree->branches.items[index].hash;
    uint32_t at = home(tree, hash);
    while (tree->slots[at + BUCKET_SLOTS - 1])
        at = next_bucket(tree, at);
    at += (uint32_t)__builtin_ctz(match_bucket(&tree->slots[at], UINT32_MAX, 0));
    tree->slots[at] = tag_of(tree, hash) | (uint32_t)(index + 1);
}

static void make_room(struct stack_tree *tree) {
    if (tree->branches.count + STACKS_IN_HAND <= (size_t)tree->slot_mask / 8 * 5)
        return;
    if (tree->slot_mask >= INT32_MAX)
        memory_exhausted();
    tree->slot_mask = tree->slots ? tree->slot_mask * 2 + 1 : FIRST_SLOTS - 1;
    free(tree->slot_memory);
    uint32_t *memory = allocate_table((size_t)tree->slot_mask + BUCKET_SLOTS, sizeof *memory);
    tree->slot_memory = memory;
    tree->slots = memory + -((uintptr_t)memory / sizeof *memory) % BUCKET_SLOTS;
    const struct stack_tree grown = *tree;
    for (size_t i = 0; i < grown.branches.count; i++) {
        if (i + FETCH_AHEAD < grown.branches.count)
            __builtin_prefetch(
                &grown.slots[home(&grown, grown.branches.items[i + FETCH_AHEAD].hash)], 1);
        file_branch(&grown, i);
    }
}

static void hash_prefixes(const struct lookup *lookup, uint64_t *hashes) {
    enum { PLACES_AHEAD = 256, PLACES_IN_A_LINE = 16 };
    const uint32_t *places = lookup->places;
    /* Another core wrote these. */
    __builtin_prefetch(places + PLACES_AHEAD);
    __builtin_prefetch(places + PLACES_AHEAD - PLACES_IN_A_LINE);
    uint64_t hash = 0x243f6a8885a308d3U;
    for (size_t i = 0, count = lookup->count; i < count; i++)
        hashes[i] = hash = hash_on(hash, places[i]);
}

/* Where the last place is of the prefix that is to be tried `back` tries from now. */
static size_t try_at(const struct lookup *lookup, size_t back) {
    return lookup->guess - MIN(back + 1, lookup->guess);
}

__attribute__((always_inline)) static inline void foresee_tries(const struct stack_tree *tree,
                                                                const struct lookup *lookup) {
#pragma GCC unroll 4
    for (size_t back = 0; back < PREFIXES_AT_ONCE; back++)
        __builtin_prefetch(&tree->slots[home(tree, lookup->hashes[try_at(lookup, back)])]);
}

/* Looks only in each prefix's own bucket. False if shorter ones are still to be tried. */
static inline bool try_prefixes(const struct stack_tree *tree, struct lookup *lookup) {
    uint32_t matches = 0;
#pragma GCC unroll 4
    for (size_t back = 0; back < PREFIXES_AT_ONCE; back++) {
        const uint64_t hash = lookup->hashes[try_at(lookup, back)];
        matches |=
            match_bucket(&tree->slots[home(tree, hash)], ~tree->slot_mask, tag_of(tree, hash))
            << back * BUCKET_SLOTS;
    }
    const unsigned first =
        (unsigned)__builtin_ctz(matches | 1U << (PREFIXES_AT_ONCE * BUCKET_SLOTS - 1));
    lookup->guess = try_at(lookup, first / BUCKET_SLOTS);
    lookup->branch = tree->slots[home(tree, lookup->hashes[lookup->guess]) + first % BUCKET_SLOTS] &
                     tree->slot_mask & -(uint32_t)(matches != 0);
    return (lookup->branch != 0) | !lookup->guess;
}

/* Steps back from the leaves, in turns, so that each bucket is fetched well before it is read. */
static void guess_branches(const struct stack_tree *tree, struct lookup *lookups, size_t count) {
    uint8_t open[STACKS_IN_HAND];
    size_t open_count = 0;
    for (size_t i = 0; i < count; i++) {
        open[open_count] = (uint8_t)i;
        open_count += lookups[i].count != 0;
    }
    while (open_count) {
        const size_t tried = open_count;
        open_count = 0;
        for (size_t i = 0; i < tried; i++) {
            const bool has_ended = try_prefixes(tree, &lookups[open[i]]);
            open[open_count] = open[i];
            open_count += !has_ended;
        }
        for (size_t i = 0; i < open_count; i++)
            foresee_tries(tree, &lookups[open[i]]);
        for (size_t i = 0; tried > STACKS_IN_HAND / 4 && i < count; i++)
            __builtin_prefetch(&tree->branches.items[MAX(lookups[i].branch, 1) - 1]);
    }
}

static bool starts_at(const struct stack_tree *tree, const struct branch *branch,
                      const struct lookup *lookup, size_t depth) {
    return branch->hash == lookup->hashes[depth] &&
           tree->places.items[branch->first] == lookup->places[depth];
}

/* The branch that the stack takes at that depth, or NULL. */
static const struct branch *find_branch(const struct stack_tree *tree, const struct lookup *lookup,
                                        size_t depth) {
    const uint64_t hash = lookup->hashes[depth];
    for (uint32_t at = home(tree, hash);; at = next_bucket(tree, at)) {
        const uint32_t *bucket = &tree->slots[at];
        for (unsigned matches = match_bucket(bucket, ~tree->slot_mask, tag_of(tree, hash)); matches;
             matches &= matches - 1) {
            const uint32_t id = bucket[__builtin_ctz(matches)] & tree->slot_mask;
            if (id && starts_at(tree, &tree->branches.items[id - 1], lookup, depth))
                return &tree->branches.items[id - 1];
        }
        if (!bucket[BUCKET_SLOTS - 1])
            return NULL;
    }
}

/* Follows a branch that starts at `*depth` as far as the stack does, and returns the last node. */
static inline uint32_t follow(const struct stack_tree *tree, const struct branch *branch,
                              const struct lookup *lookup, size_t *depth) {
    const uint32_t *known = tree->places.items + branch->first;
    const uint32_t *wanted = lookup->places + *depth;
    const size_t most = MIN(branch->count, lookup->count - *depth);
    uint32_t shared = 1;
    while (shared < most && known[shared] == wanted[shared])
        shared++;
    *depth += shared;
    return branch->first + shared;
}

static uint32_t add_branch(struct stack_tree *tree, const struct lookup *lookup, size_t depth) {
    const size_t first = tree->places.count;
    const size_t count = lookup->count - depth;
    if (first + count >= INT32_MAX)
        memory_exhausted();
    VECTOR_RESERVE(tree->places, first + count);
    memcpy(tree->places.items + first, lookup->places + depth, count * sizeof(uint32_t));
    tree->places.count += count;
    VECTOR_PUSH(tree->branches,
                (struct branch){lookup->hashes[depth], (uint32_t)first, (uint32_t)count});
    file_branch(tree, tree->branches.count - 1);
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
        const struct branch *branch = find_branch(tree, lookup, depth);
        if (!branch) {
            VECTOR_PUSH(batch->new_branches,
                        (struct new_branch){node, (uint32_t)(lookup->count - depth)});
            return add_branch(tree, lookup, depth);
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
    VECTOR_RESERVE(tree->branches, 1);
    make_room(tree);
    const struct stack_tree before = *tree;
    uint64_t *hashes = tree->hashes.items;
    for (size_t i = 0; i < count; hashes += ranges[i++].count) {
        lookups[i] = (struct lookup){batch->places.items + ranges[i].first, hashes, ranges[i].count,
                                     .guess = ranges[i].count};
        hash_prefixes(&lookups[i], hashes);
        if (lookups[i].count)
            foresee_tries(&before, &lookups[i]);
    }
    guess_branches(&before, lookups, count);
    for (size_t i = 0; i < count; i++)
        if (lookups[i].branch)
            __builtin_prefetch(
                &tree->places.items[tree->branches.items[lookups[i].branch - 1].first]);
    for (size_t i = 0; i < count; i++)
        batch->nodes.items[first + i] = resolve(tree, &lookups[i], batch);
}

static uint32_t number_home(uint32_t mask, uint32_t place) {
    return (uint32_t)(place * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
}

/* The place's slot, or the free one where it belongs. */
static inline struct keyed_id *number_slot(struct keyed_id *numbers, uint32_t mask,
                                           uint32_t place) {
    uint32_t at = number_home(mask, place);
    while (numbers[at].key != place && numbers[at].id)
        at = (at + 1) & mask;
    return &numbers[at];
}

static void grow_numbers(struct stack_tree *tree) {
    struct keyed_id *old = tree->numbers;
    const size_t old_count = old ? (size_t)tree->number_mask + 1 : 0;
    if (old_count > INT32_MAX)
        memory_exhausted();
    tree->number_mask = old ? tree->number_mask * 2 + 1 : FIRST_SLOTS - 1;
    tree->numbers = allocate_table((size_t)tree->number_mask + 1, sizeof *old);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].id)
            *number_slot(tree->numbers, tree->number_mask, old[i].key) = old[i];
    free(old);
}

static void number_places(struct stack_tree *tree, struct stack_batch *batch, size_t first) {
    const size_t count = tree->places.count - first;
    VECTOR_RESERVE(batch->node_places, count);
    batch->node_places.count = count;
    batch->new_places.count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *place = &tree->places.items[first + i];
        if (tree->place_count >= tree->number_mask / 2)
            grow_numbers(tree);
        if (i + FETCH_AHEAD < count)
            __builtin_prefetch(&tree->numbers[number_home(tree->number_mask, place[FETCH_AHEAD])]);
        struct keyed_id *slot = number_slot(tree->numbers, tree->number_mask, *place);
        if (!slot->id) {
            *slot = (struct keyed_id){*place, ++tree->place_count};
            VECTOR_PUSH(batch->new_places, *place);
        }
        batch->node_places.items[i] = slot->id - 1;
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
    free(tree->numbers);
    free(tree->slot_memory);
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
