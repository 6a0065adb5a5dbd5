#include "model/frame_table.h"

void frame_table_add_chunk(struct frame_table *table) {
    if (table->count > INT32_MAX - FRAME_CHUNK)
        memory_exhausted();
    VECTOR_PUSH(table->chunks, allocate(FRAME_CHUNK, sizeof(struct frame)));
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
