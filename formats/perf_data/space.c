#include "formats/perf_data/space.h"

struct perf_space *perf_space_hold(struct perf_space *space) {
    if (space)
        space->holders++;
    return space;
}

void perf_space_release(struct perf_space *space) {
    if (!space || --space->holders)
        return;
    VECTOR_RELEASE(space->maps);
    free(space);
}

/* Takes over the caller's hold. */
static struct perf_space *unshared(struct perf_space *space) {
    if (space && space->holders == 1)
        return space;
    struct perf_space *copy = allocate_zeroed(1, sizeof *copy);
    copy->holders = 1;
    for (size_t i = 0; space && i < space->maps.count; i++)
        VECTOR_PUSH(copy->maps, space->maps.items[i]);
    perf_space_release(space);
    return copy;
}

static size_t first_ending_after(const struct perf_space *space, uint64_t address) {
    size_t low = 0;
    for (size_t high = space->maps.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (space->maps.items[middle].limit <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void perf_space_add(struct perf_space **space, struct perf_map map) {
    if (map.start >= map.limit)
        return;
    struct perf_space *own = *space = unshared(*space);
    own->recent = (struct perf_stretch){0};
    VECTOR_RESERVE(own->maps, own->maps.count + 2);
    struct perf_map *maps = own->maps.items;
    const size_t first = first_ending_after(own, map.start);
    size_t end = first;
    while (end < own->maps.count && maps[end].start < map.limit)
        end++;
    struct perf_map pieces[3];
    size_t count = 0;
    if (first < end && maps[first].start < map.start) {
        pieces[count] = maps[first];
        pieces[count++].limit = map.start;
    }
    pieces[count++] = map;
    if (first < end && maps[end - 1].limit > map.limit) {
        pieces[count] = maps[end - 1];
        pieces[count++].start = map.limit;
    }
    memmove(maps + first + count, maps + end, (own->maps.count - end) * sizeof *maps);
    memcpy(maps + first, pieces, count * sizeof *maps);
    own->maps.count = own->maps.count + count - (end - first);
}

const struct perf_map *perf_space_find(const struct perf_space *space, uint64_t address) {
    if (!space)
        return NULL;
    const size_t at = first_ending_after(space, address);
    return at < space->maps.count && space->maps.items[at].start <= address ? &space->maps.items[at]
                                                                            : NULL;
}
