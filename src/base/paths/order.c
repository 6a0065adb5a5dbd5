#include "base/paths/order.h"

#include "base/pool.h"
#include "base/vector.h"

#include <arpa/inet.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { FETCH_AHEAD = 16, FEWEST_PARTS = 4, LEAST_PART_PATHS = 1 << 12 };

/* Paths that are the same up to `depth`. */
struct tie {
    uint32_t first, count;
    size_t depth;
};

size_t paths_shared_length(struct span a, struct span b) {
    const size_t most = MIN(a.length, b.length);
    size_t length = 0;
#ifdef __SSE2__
    for (; length + sizeof(__m128i) <= most; length += sizeof(__m128i)) {
        const int same =
            _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const void *)(a.data + length)),
                                             _mm_loadu_si128((const void *)(b.data + length))));
        if (same != UINT16_MAX)
            return length + (size_t)__builtin_ctz((unsigned)~same);
    }
#endif
    while (length + sizeof(uint64_t) <= most &&
           memcmp(a.data + length, b.data + length, sizeof(uint64_t)) == 0)
        length += sizeof(uint64_t);
    while (length < most && a.data[length] == b.data[length])
        length++;
    return length;
}

static uint32_t key_at(struct span path, size_t depth) {
    uint32_t key = 0;
    if (depth + sizeof key <= path.length) {
        memcpy(&key, path.data + depth, sizeof key);
        return ntohl(key);
    }
    for (size_t i = depth; i < depth + sizeof key; i++)
        key = key << 8 | (i < path.length ? (uint8_t)path.data[i] : 0);
    return key;
}

/* Moves the tie on to where its paths differ, and keys them there. False if they never do. */
static bool find_difference(const struct span *paths, struct keyed_id *items, struct tie *tie) {
    for (;; tie->depth += sizeof items->key) {
        uint32_t differing = 0;
        const uint32_t first_key = key_at(paths[items->id], tie->depth);
        for (uint32_t i = 0; i < tie->count; i++) {
            if (i + 2 * FETCH_AHEAD < tie->count) {
                __builtin_prefetch(&paths[items[i + 2 * FETCH_AHEAD].id]);
                __builtin_prefetch(paths[items[i + FETCH_AHEAD].id].data + tie->depth);
            }
            items[i].key = key_at(paths[items[i].id], tie->depth);
            differing |= items[i].key ^ first_key;
        }
        if (differing || !first_key)
            return differing != 0;
    }
}

typedef VECTOR(struct tie) tie_vector;

struct ordering {
    const struct span *paths;
    struct keyed_id *order;
    uint32_t *shared; /* by place in the order */
    tie_vector parts;
};

static void break_tie(const struct span *paths, struct keyed_id *order, struct tie tie,
                      uint32_t *shared, tie_vector *ties) {
    const uint32_t stop = tie.first + tie.count;
    if (!find_difference(paths, order + tie.first, &tie)) {
        for (uint32_t i = tie.first + 1; i < stop; i++)
            shared[i] = (uint32_t)tie.depth;
        return;
    }
    sort_by_key(order + tie.first, tie.count);
    for (uint32_t first = tie.first, end = first + 1; first < stop; first = end++) {
        while (end < stop && order[end].key == order[first].key)
            end++;
        if (end < stop)
            shared[end] = (uint32_t)tie.depth +
                          (uint32_t)__builtin_clz(order[first].key ^ order[end].key) / 8;
        if (end - first > 1)
            VECTOR_PUSH(*ties, (struct tie){first, end - first, tie.depth + sizeof order->key});
    }
}

/* Breaks those of more than so many paths, and leaves the rest. */
static void break_ties(const struct ordering *ordering, tie_vector *ties, size_t most_left) {
    tie_vector left = {0};
    while (ties->count) {
        const struct tie tie = ties->items[--ties->count];
        if (tie.count > most_left)
            break_tie(ordering->paths, ordering->order, tie, ordering->shared, ties);
        else
            VECTOR_PUSH(left, tie);
    }
    VECTOR_RELEASE(*ties);
    *ties = left;
}

static void break_part(void *context, size_t index) {
    const struct ordering *ordering = context;
    tie_vector ties = {0};
    VECTOR_PUSH(ties, ordering->parts.items[index]);
    break_ties(ordering, &ties, 0);
}

struct keyed_id *paths_order(const struct span *paths, size_t count) {
    struct ordering ordering = {paths, allocate(count, sizeof *ordering.order),
                                .shared = allocate_table(count, sizeof *ordering.shared)};
    for (uint32_t i = 0; i < count; i++)
        ordering.order[i].id = i;
    if (count > 1)
        VECTOR_PUSH(ordering.parts, (struct tie){.count = (uint32_t)count});
    break_ties(&ordering, &ordering.parts, MAX(count / FEWEST_PARTS, LEAST_PART_PATHS));
    pool_for_each(ordering.parts.count, break_part, &ordering);
    for (size_t i = 0; i < count; i++)
        ordering.order[i].key = ordering.shared[i];
    VECTOR_RELEASE(ordering.parts);
    free(ordering.shared);
    return ordering.order;
}
