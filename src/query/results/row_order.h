/* The usual order of whatever stands for rows: the largest first, and then by name. */
#pragma once

#include "query/analysis.h"

struct sized_row {
    uint32_t row;
    int64_t size; /* not negative */
};

struct row_order {
    const struct analysis *analysis;
    struct sized_row (*key_of)(const void *item, const void *context);
    const void *context;
};

int row_order_compare(const struct row_order *order, const void *left, const void *right);
void row_order_sort(const struct row_order *order, void *items, size_t count, size_t item_size);
