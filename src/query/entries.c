#include "query/entries.h"

#include "base/favour.h"
#include "base/pool.h"

enum { LEAST_PART_ENTRIES = 1 << 16, COUNTS_IN_A_LINE = 16 };

/* A counting sort, in which each part of the entries has places of its own. Its classes are the
 * segments that there may be. */
struct arranging {
    struct entry_tests tests;
    const uint32_t *labels;
    const struct keyed_id *from;
    struct keyed_id *to;
    size_t count, parts;
    size_t classes, stride;
    uint32_t *places; /* by part, then class */
};

static inline bool does_pass(const struct arranging *arranging, struct keyed_id entry) {
    const struct entry_tests *tests = &arranging->tests;
    bool passes = !tests->states || !(tests->states[entry.key] & NODE_REJECTED);
    passes &= !tests->set_passes || tests->set_passes[arranging->labels[entry.id]];
    passes &= !tests->in_time || tests->in_time[entry.id];
    return passes;
}

static inline uint32_t class_of(const struct arranging *arranging, struct keyed_id entry) {
    const struct entry_tests *tests = &arranging->tests;
    const uint32_t group = tests->groups ? tests->groups[arranging->labels[entry.id]] : 0;
    return 2 * group + bit_set_has(tests->cut_samples, entry.id);
}

/* The class at hand is counted in a register for as long as it lasts, which is mostly long. */
static inline void pass_part(const struct arranging *shared, size_t part, bool moves) {
    const struct arranging arranging = *shared;
    uint32_t *places = arranging.places + part * arranging.stride;
    const size_t end = arranging.count * (part + 1) / arranging.parts;
    const size_t first = arranging.count * part / arranging.parts;
    uint32_t class = 0;
    uint32_t place = places[class];
    struct keyed_id spare;
    for (size_t i = first; i < end; i++) {
        favour_give_way_at(i);
        const struct keyed_id entry = arranging.from[i];
        const uint32_t next = class_of(&arranging, entry);
        if (next != class) {
            places[class] = place;
            place = places[class = next];
        }
        const bool passes = does_pass(&arranging, entry);
        if (moves)
            *(passes ? &arranging.to[place] : &spare) = entry;
        place += passes;
    }
    places[class] = place;
}

__attribute__((flatten)) static void count_part(void *arranging, size_t part) {
    pass_part(arranging, part, false);
}

__attribute__((flatten)) static void move_part(void *arranging, size_t part) {
    pass_part(arranging, part, true);
}

static void place_segments(const struct arranging *arranging, struct filtered_run *filtered) {
    uint32_t place = 0;
    for (uint32_t class = 0; class < arranging->classes; class ++) {
        const uint32_t first = place;
        for (size_t part = 0; part < arranging->parts; part++) {
            uint32_t *count = &arranging->places[part * arranging->stride + class];
            place += *count;
            *count = place - *count;
        }
        if (place > first)
            VECTOR_PUSH(filtered->segments, (struct segment){first, place, class / 2, class % 2});
    }
    filtered->count = place;
}

void entries_arrange(struct filtered_run *filtered, struct entry_tests tests) {
    filtered->segments.count = 0;
    if (!tests.states && !tests.set_passes && !tests.in_time && !tests.groups &&
        !tests.cut_samples) {
        if (filtered->count)
            VECTOR_PUSH(filtered->segments, (struct segment){.end = filtered->count});
        return;
    }
    const size_t classes = 2 * (size_t)MAX(tests.group_count, 1);
    const size_t worth = filtered->count / MAX(LEAST_PART_ENTRIES, classes);
    struct arranging arranging = {tests,
                                  filtered->profile->samples.labels,
                                  filtered->entries,
                                  .count = filtered->count,
                                  .parts = pool_parts(worth),
                                  .classes = classes,
                                  .stride = classes + COUNTS_IN_A_LINE};
    arranging.places = allocate_zeroed(arranging.parts * arranging.stride, sizeof(uint32_t));
    pool_for_each(arranging.parts, count_part, &arranging);
    place_segments(&arranging, filtered);
    arranging.to = pool_allocate(filtered->count, sizeof *arranging.to);
    pool_for_each(arranging.parts, move_part, &arranging);
    filtered_run_replace_entries(filtered, arranging.to);
    free(arranging.places);
}

/* Into the places of the sums. Each is a cache miss, unless the samples are stored in order. */
static void fetch_values(void *context, size_t first, size_t end) {
    const struct filtered_run *filtered = context;
    const int64_t *values = profile_values(filtered->profile, filtered->measure.type);
    const struct keyed_id *entries = filtered->entries;
    int64_t *sums = filtered->sums;
    for (size_t i = first; i < end; i++)
        sums[i + 1] = values[entries[i].id];
}

void entries_sum(struct filtered_run *filtered) {
    int64_t *sums = filtered->sums = pool_allocate((size_t)filtered->count + 1, sizeof *sums);
    const int64_t factor = filtered->measure.factor;
    int64_t sum = sums[0] = 0;
    int64_t signs = 0;
    pool_for_ranges(filtered->count, fetch_values, filtered);
    for (uint32_t i = 1, count = filtered->count; i <= count; i++) {
        signs |= sums[i];
        sums[i] = sum += sums[i] * factor;
    }
    filtered->sizes = sums;
    if (signs >= 0)
        return;
    filtered->sizes = allocate_zeroed((size_t)filtered->count + 1, sizeof *filtered->sizes);
    for (uint32_t i = 0; i < filtered->count; i++)
        filtered->sizes[i + 1] = filtered->sizes[i] + magnitude(filtered_run_value(filtered, i));
}
