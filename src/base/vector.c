#include "base/vector.h"

#include <string.h>

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    *capacity = MAX(needed, *capacity * 2 + 8);
    return reallocate(items, *capacity, item_size);
}

id_vector id_vector_sequence(size_t count) {
    const id_vector ids = {allocate(count, sizeof(uint32_t)), count, count};
    for (uint32_t i = 0; i < count; i++)
        ids.items[i] = i;
    return ids;
}

void id_vector_reverse(id_vector *ids) {
    for (size_t low = 0, high = ids->count; low + 1 < high; low++) {
        const uint32_t id = ids->items[low];
        ids->items[low] = ids->items[--high];
        ids->items[high] = id;
    }
}

uint32_t *id_vector_slot(id_vector *table, size_t index) {
    if (index >= table->count) {
        VECTOR_RESERVE(*table, index + 1);
        memset(table->items + table->count, 0, (index + 1 - table->count) * sizeof *table->items);
        table->count = index + 1;
    }
    return &table->items[index];
}

void string_vector_release(string_vector *strings) {
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    VECTOR_RELEASE(*strings);
}
