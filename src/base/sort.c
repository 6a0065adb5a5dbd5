#include "base/sort.h"

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, FEW_ITEMS = 64 };

static void insertion_sort(struct keyed_id *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const struct keyed_id item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void distribute(const struct keyed_id *from, struct keyed_id *to, size_t count,
                       unsigned shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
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
    struct keyed_id *scratch = allocate(count, sizeof *scratch);
    struct keyed_id *from = items;
    for (unsigned shift = 0; shift < 32 && used_bits >> shift; shift += DIGIT_BITS) {
        struct keyed_id *to = from == items ? scratch : items;
        distribute(from, to, count, shift);
        from = to;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(scratch);
}
