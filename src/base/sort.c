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
    uint32_t *places; /* by part, then digit */
};

static void count_part(void *context, size_t part) {
    const struct pass pass = *(const struct pass *)context;
    uint32_t *counts = memset(pass.places + part * pass.digits, 0, pass.digits * sizeof *counts);
    const size_t end = pass.count * (part + 1) / pass.parts;
    for (size_t i = pass.count * part / pass.parts; i < end; i++)
        counts[pass.from[i].key >> pass.shift & (pass.digits - 1)]++;
}

static void move_part(void *context, size_t part) {
    const struct pass pass = *(const struct pass *)context;
    uint32_t *places = pass.places + part * pass.digits;
    const size_t end = pass.count * (part + 1) / pass.parts;
    for (size_t i = pass.count * part / pass.parts; i < end; i++)
        pass.to[places[pass.from[i].key >> pass.shift & (pass.digits - 1)]++] = pass.from[i];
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

void sort_by_key(struct keyed_id *items, size_t count) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return;
    }
    uint32_t used_bits = items[0].key;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        used_bits |= items[i].key;
        sorted &= items[i - 1].key <= items[i].key;
    }
    if (sorted)
        return;
    const unsigned bits = 32 - (unsigned)__builtin_clz(used_bits);
    const unsigned passes = (bits + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    const unsigned digit_bits = (bits + passes - 1) / passes;
    struct keyed_id *scratch = allocate(count, sizeof *scratch);
    struct pass pass = {items, scratch, count,
                        MAX(MIN(pool_threads(), count / LEAST_PART_ITEMS), 1),
                        .digits = 1U << digit_bits};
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
