#include "formats/firefox/stacks.h"

/* Nodes are 0 until they are needed. */
struct stack_row {
    uint32_t as_leaf, as_caller;
    uint32_t category, depth;
};

struct frame_row {
    struct described_frame described;
    bool is_described;
};

struct stacks {
    struct reader *reader;
    struct frame_source source;
    index_vector frames, prefixes;
    bool has_offsets;
    struct stack_row *rows;
    struct frame_row *frame_rows;
    VECTOR(size_t) pending;
};

struct stacks *stacks_new(struct reader *reader, const struct frame_source *source,
                          const struct code_tables *code) {
    const struct table *table = &code->tables[TABLE_STACKS];
    struct stacks *stacks = allocate(1, sizeof *stacks);
    *stacks = (struct stacks){.reader = reader,
                              .source = *source,
                              .frames = table_take_indexes(table, FIELD_FRAME),
                              .has_offsets = table_column(table, FIELD_PREFIX_OFFSET) != NULL};
    stacks->prefixes =
        table_take_indexes(table, stacks->has_offsets ? FIELD_PREFIX_OFFSET : FIELD_PREFIX);
    frame_source_open(&stacks->source, code);
    stacks->rows = allocate_zeroed(stacks->frames.count, sizeof *stacks->rows);
    stacks->frame_rows = allocate_zeroed(stacks->source.count, sizeof *stacks->frame_rows);
    return stacks;
}

void stacks_free(struct stacks *stacks) {
    if (!stacks)
        return;
    frame_source_release(&stacks->source);
    VECTOR_RELEASE(stacks->frames);
    VECTOR_RELEASE(stacks->prefixes);
    VECTOR_RELEASE(stacks->pending);
    free(stacks->rows);
    free(stacks->frame_rows);
    free(stacks);
}

/* INDEX_NONE at a root, and INDEX_BAD unless it is an earlier row. */
static int64_t caller_of(const struct stacks *stacks, size_t row) {
    const int64_t prefix = index_at(&stacks->prefixes, row);
    if (prefix == INDEX_NONE || (stacks->has_offsets && !prefix))
        return INDEX_NONE;
    if (stacks->has_offsets)
        return prefix <= (int64_t)row ? (int64_t)row - prefix : INDEX_BAD;
    return prefix < (int64_t)row ? prefix : INDEX_BAD;
}

/* Its caller must have been added. */
static bool add_row(struct stacks *stacks, size_t index, bool is_leaf) {
    const int64_t frame = stacks->frames.items[index];
    if (!index_check(frame, stacks->source.count, "stackTable.frame", index, stacks->reader->error))
        return false;
    struct frame_row *known = &stacks->frame_rows[frame];
    if (!known->is_described &&
        !frame_source_describe(&stacks->source, (size_t)frame, &known->described))
        return false;
    known->is_described = true;
    const struct described_frame described = known->described;
    const int64_t caller = caller_of(stacks, index);
    const struct stack_row above =
        caller == INDEX_NONE ? (struct stack_row){0} : stacks->rows[caller];
    struct stack_row *row = &stacks->rows[index];
    const uint32_t node = builder_add_child(stacks->reader->builder, above.as_caller,
                                            is_leaf ? described.as_leaf : described.as_caller);
    const bool is_both = described.as_leaf == described.as_caller;
    row->as_leaf = is_leaf || is_both ? node : row->as_leaf;
    row->as_caller = !is_leaf || is_both ? node : row->as_caller;
    row->category = described.category ? described.category : above.category;
    row->depth = above.depth + 1;
    return reader_check_depth(stacks->reader, row->depth);
}

static bool add_stack(struct stacks *stacks, size_t leaf) {
    if (stacks->prefixes.count != stacks->frames.count)
        return error_set(stacks->reader->error, "stackTable has %zu frames but %zu prefixes",
                         stacks->frames.count, stacks->prefixes.count);
    stacks->pending.count = 0;
    for (size_t row = leaf;;) {
        VECTOR_PUSH(stacks->pending, row);
        const int64_t caller = caller_of(stacks, row);
        if (caller == INDEX_BAD)
            return error_set(stacks->reader->error,
                             "the caller of stackTable's row %zu is not an earlier row", row);
        if (caller == INDEX_NONE || stacks->rows[caller].as_caller)
            break;
        row = (size_t)caller;
    }
    for (size_t i = stacks->pending.count; i--;)
        if (!add_row(stacks, stacks->pending.items[i], !i))
            return false;
    return true;
}

bool stacks_find(struct stacks *stacks, struct cell cell, const char *from, size_t row,
                 struct stack *stack) {
    const int64_t index = cell_index(cell);
    *stack = (struct stack){0};
    if (index == INDEX_NONE)
        return true;
    if (!index_check(index, stacks->frames.count, from, row, stacks->reader->error) ||
        (!stacks->rows[index].as_leaf && !add_stack(stacks, (size_t)index)))
        return false;
    *stack = (struct stack){stacks->rows[index].as_leaf, stacks->rows[index].category};
    return true;
}
