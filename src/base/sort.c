#include "base/sort.h"

#include "base/memory.h"
#include "base/pool.h"

#include <stdbool.h>
#include <string.h>

enum { MOST_DIGIT_BITS = 12, FEW_ITEMS = 64, LEAST_PART_ITEMS = 1 << 17 };

static void insertion_sort(struct keyed_id *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const struct keyed_id item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* One digit's pass. Each part of the items has places of its own, after those of the parts before.
 */
struct pass {
    const struct keyed_id *from;
    struct keyed_id *to;
    size_t count, parts;
    unsigned shift;
    uint32_t digits;
    uint32_t *places;     /* by part, then digit */
    const uint32_t *keys; /* stand in for `from` if that is NULL */
};

static inline struct keyed_id item_at(const struct pass *pass, size_t index) {
    return pass->from ? pass->from[index] : (struct keyed_id){pass->keys[index], (uint32_t)index};
}

static void count_part(void *context, size_t part) {
    const struct pass pass = *(const struct pass *)context;
    uint32_t *counts = memset(pass.places + part * pass.digits, 0, pass.digits * sizeof *counts);
    const size_t end = pass.count * (part + 1) / pass.parts;
    for (size_t i = pass.count * part / pass.parts; i < end; i++)
        counts[item_at(&pass, i).key >> pass.shift & (pass.digits - 1)]++;
}

static void move_part(void *context, size_t part) {
    const struct pass pass = *(const struct pass *)context;
    uint32_t *places = pass.places + part * pass.digits;
    const size_t end = pass.count * (part + 1) / pass.parts;
    for (size_t i = pass.count * part / pass.parts; i < end; i++) {
        const struct keyed_id item = item_at(&pass, i);
        pass.to[places[item.key >> pass.shift & (pass.digits - 1)]++] = item;
    }
}

static void distribute(struct pass *pass) {
    pool_for_each(pass->parts, count_part, pass);
    for (uint32_t digit = 0, place = 0; digit < pass->digits; digit++)
        for (size_t part = 0; part < pass->parts; part++) {
            const uint32_t count = pass->places[part * pass->digits + digit];
            pass->places[part * pass->digits + digit] = place;
            place += count;
        }
    pool_for_each(pass->parts, move_part, pass);
}

static size_t part_count(size_t count) {
    return pool_parts(count / LEAST_PART_ITEMS);
}

/* How many of the keys' low bits differ; 0 if they are in order. */
static unsigned bits_to_sort(const struct pass *pass) {
    uint32_t differing = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < pass->count; i++) {
        differing |= item_at(pass, i - 1).key ^ item_at(pass, i).key;
        is_sorted &= item_at(pass, i - 1).key <= item_at(pass, i).key;
    }
    return is_sorted ? 0 : 32 - (unsigned)__builtin_clz(differing);
}

void sort_by_key(struct keyed_id *items, size_t count) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    struct pass pass = {.from = items, .count = count, .parts = part_count(count)};
    const unsigned bits = bits_to_sort(&pass);
    if (!bits)
        return;
    /* Each digit has a count to clear and add up, so there are about as many as items. */
    const unsigned most_bits = MIN(64 - (unsigned)__builtin_clzll(count), MOST_DIGIT_BITS);
    const unsigned passes = (bits + most_bits - 1) / most_bits;
    const unsigned digit_bits = (bits + passes - 1) / passes;
    struct keyed_id *scratch = pass.to = pool_allocate(count, sizeof *scratch);
    pass.digits = 1U << digit_bits;
    pass.places = allocate(pass.parts * pass.digits, sizeof *pass.places);
    for (; pass.shift < bits; pass.shift += digit_bits) {
        distribute(&pass);
        pass.from = pass.to;
        pass.to = pass.to == items ? scratch : items;
    }
    if (pass.from != items)
        memcpy(items, scratch, count * sizeof *items);
    free(pass.places);
    free(scratch);
}

static void copy_range(void *context, size_t first, size_t end) {
    const struct pass pass = *(const struct pass *)context;
    for (size_t i = first; i < end; i++)
        pass.to[i] = item_at(&pass, i);
}

static void sort_digit(void *context, size_t digit) {
    const struct pass *pass = context;
    const uint32_t *ends = pass->places + (pass->parts - 1) * pass->digits;
    const uint32_t first = digit ? ends[digit - 1] : 0;
    sort_by_key(pass->to + first, ends[digit] - first);
}

/* The highest digit comes first, so the rest is done in the cache and needs no second array. */
struct keyed_id *sort_indexes(const uint32_t *keys, size_t count) {
    struct pass pass = {.to = pool_allocate(count, sizeof *pass.to),
                        .count = count,
                        .parts = part_count(count),
                        .keys = keys};
    const unsigned bits = bits_to_sort(&pass);
    if (!bits || count < LEAST_PART_ITEMS) {
        pool_for_ranges(count, copy_range, &pass);
        sort_by_key(pass.to, bits ? count : 0);
        return pass.to;
    }
    pass.shift = bits - MIN(bits, MOST_DIGIT_BITS - 1);
    pass.digits = 1U << (bits - pass.shift);
    pass.places = allocate(pass.parts * pass.digits, sizeof *pass.places);
    distribute(&pass);
    pool_for_each(pass.digits, sort_digit, &pass);
    free(pass.places);
    return pass.to;
}

uint32_t sorted_seek(const struct keyed_id *items, uint32_t first, uint32_t end, uint32_t key) {
    for (uint32_t step = 1; step < end - first; step *= 2) {
        if (items[first + step - 1].key >= key)
            end = first + step;
        else
            first += step;
    }
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (items[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
