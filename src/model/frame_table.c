#include "model/frame_table.h"

uint32_t frame_table_append(struct frame_table *table, struct frame frame) {
    if (table->count % FRAME_CHUNK == 0) {
        if (table->count > INT32_MAX - FRAME_CHUNK)
            memory_exhausted();
        VECTOR_PUSH(table->chunks, allocate(FRAME_CHUNK, sizeof frame));
    }
    VECTOR_LAST(table->chunks)[table->count % FRAME_CHUNK] = frame;
    return table->count++;
}

uint32_t frame_table_add(struct frame_table *table, struct frame frame) {
    uint32_t *id = key_table_text(&table->ids, (struct span){(const char *)&frame, sizeof frame});
    if (*id == KEY_TABLE_NEW)
        *id = frame_table_append(table, frame);
    return *id;
}

void frame_table_release(struct frame_table *table) {
    for (size_t i = 0; i < table->chunks.count; i++)
        free(table->chunks.items[i]);
    VECTOR_RELEASE(table->chunks);
    key_table_release(&table->ids);
    table->count = 0;
}
