#include "query/results/row_order.h"

enum { FEW_ITEMS = 256 };

int row_order_compare(const struct row_order *order, const void *left, const void *right) {
    const struct sized_row a = order->key_of(left, order->context);
    const struct sized_row b = order->key_of(right, order->context);
    const struct rows *rows = &order->analysis->rows;
    return a.size != b.size
               ? COMPARE(b.size, a.size)
               : span_compare(rows_get(rows, a.row)->name, rows_get(rows, b.row)->name);
}

static int compare_items(const void *left, const void *right, void *order) {
    return row_order_compare(order, left, right);
}

/* Most rows tie with others, and names are slow to compare. So this sorts by the ranks of names,
 * and then by each half of the size. */
static struct keyed_id *order_by_ranks(const uint32_t *ranks, const struct sized_row *keys,
                                       size_t count) {
    struct keyed_id *places = allocate(count, sizeof *places);
    for (uint32_t i = 0; i < count; i++)
        places[i] = (struct keyed_id){ranks[keys[i].row], i};
    sort_by_key(places, count);
    for (unsigned shift = 0; shift < 64; shift += 32) {
        for (size_t i = 0; i < count; i++)
            places[i].key = (uint32_t)(~(uint64_t)keys[places[i].id].size >> shift);
        sort_by_key(places, count);
    }
    return places;
}

/* False if a row has no rank, as those that grouping or comparing added. */
static bool sort_by_ranks(const struct row_order *order, char *items, size_t count,
                          size_t item_size) {
    const struct row_names *names = order->analysis->names;
    struct sized_row *keys = allocate(count, sizeof *keys);
    bool are_ranked = true;
    for (size_t i = 0; are_ranked && i < count; i++) {
        keys[i] = order->key_of(items + i * item_size, order->context);
        are_ranked = keys[i].row < rows_count(&names->rows);
    }
    if (are_ranked) {
        struct keyed_id *places = order_by_ranks(row_names_ranks(names), keys, count);
        char *unsorted = memory_copy(items, count, item_size);
        for (size_t i = 0; i < count; i++)
            memcpy(items + i * item_size, unsorted + places[i].id * item_size, item_size);
        free(unsorted);
        free(places);
    }
    free(keys);
    return are_ranked;
}

void row_order_sort(const struct row_order *order, void *items, size_t count, size_t item_size) {
    if (count > 1 && (count <= FEW_ITEMS || !sort_by_ranks(order, items, count, item_size)))
        qsort_r(items, count, item_size, compare_items, (void *)order);
}
