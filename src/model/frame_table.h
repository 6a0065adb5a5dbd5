/* The frames of a profile, by dense ids from 0. A zeroed table is empty, and frames never move. */
#pragma once

#include "base/key_table.h"

enum frame_kind {
    FRAME_PLAIN,
    FRAME_KERNEL,
    FRAME_LIBRARY,
    FRAME_JIT,
    FRAME_GPU,
    FRAME_THREAD, /* a thread or process that stands as the root of its stacks */
    FRAME_BUILTIN,
    FRAME_DERIVATION,
    FRAME_TRUNCATED, /* a root that says the producer cut the stack; not a function */
};

/* Known by its bytes, so it has no padding. */
struct frame {
    uint64_t address;
    uint32_t name;        /* 0 if unsymbolized */
    uint32_t system_name; /* the linker's name, if the producer gave one too */
    uint32_t file;
    uint32_t mapping;
    int32_t line, column;
    int32_t start_line; /* where the function begins */
    uint16_t kind;      /* enum frame_kind */
    uint16_t inlined;   /* 1 if inlined into the frame above it */
};

/* Go pads the missing stack of a thread with these, and an unwinder that gives up reports one. */
static inline bool frame_is_filler(const struct frame *frame) {
    return frame->address == UINT64_MAX && !frame->name && !frame->system_name;
}

enum { FRAME_CHUNK = 512 };

struct frame_table {
    VECTOR(struct frame *) chunks;
    uint32_t count;
    struct key_table ids;
};

/* The id that equal frames share. */
uint32_t frame_table_add(struct frame_table *table, struct frame frame);
void frame_table_release(struct frame_table *table);

/* Only for the next. */
void frame_table_add_chunk(struct frame_table *table);

/* A new id, by which alone it can be found. Inlined, a frame is made where it will stay. */
static inline uint32_t frame_table_append(struct frame_table *table, struct frame frame) {
    if (table->count % FRAME_CHUNK == 0)
        frame_table_add_chunk(table);
    struct frame *place = &VECTOR_LAST(table->chunks)[table->count % FRAME_CHUNK];
    *place = frame;
    memory_foresee_appending(place);
    return table->count++;
}

static inline const struct frame *frame_table_get(const struct frame_table *table, uint32_t id) {
    return &table->chunks.items[id / FRAME_CHUNK][id % FRAME_CHUNK];
}
