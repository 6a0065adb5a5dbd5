#include "formats/deepflow/row_queue.h"

#include "base/pool.h"
#include "formats/common/text_stacks.h"
#include "formats/deepflow/columns.h"
#include "formats/deepflow/stacks.h"

enum {
    BATCH_ROWS = 2048,
    BATCH_CELL_BYTES = 1 << 20,
    BATCH_TEXT_BYTES = 8 << 20,
    FEWEST_CELLS_FOR_A_TASK = 128,
    MOST_REMEMBERED_CELLS = 6 << 20,
};

/* Node ids lie below this. From it on, a "node" is a stack_status. */
#define FIRST_NON_NODE ((uint32_t)INT32_MAX)

struct new_cell {
    struct span key;
    enum stack_status status;
    size_t text_length;
};

struct batch {
    size_t count;
    struct queued_row rows[BATCH_ROWS];
    struct span keys[BATCH_ROWS]; /* a byte of escapes, then the raw cell */
    uint32_t cell_ids[BATCH_ROWS];
    struct buffer key_bytes;

    /* Only the task touches these while it runs. */
    struct new_cell new_cells[BATCH_ROWS];
    size_t new_count, decoded;
    struct stack_decoder decoder;
    struct buffer text;

    struct task task;
};

struct row_queue {
    struct reader *reader;
    struct text_stacks stacks;
    struct key_table cells;
    uint32_t cell_count;
    id_vector nodes; /* by cell id, as far as batches are complete */
    struct batch *filling, *decoding;
    struct span texts[BATCH_ROWS];
};

static uint32_t make_frame(void *builder, struct span text) {
    return builder_add_frame(builder, (struct frame){.name = builder_add_string(builder, text),
                                                     .kind = (uint16_t)deepflow_frame_kind(text)});
}

struct row_queue *row_queue_new(struct reader *reader) {
    struct row_queue *queue = allocate_zeroed(1, sizeof *queue);
    queue->reader = reader;
    queue->stacks = (struct text_stacks){
        .builder = reader->builder, .make_frame = make_frame, .context = reader->builder};
    queue->filling = allocate_zeroed(1, sizeof(struct batch));
    queue->decoding = allocate_zeroed(1, sizeof(struct batch));
    return queue;
}

static void free_batch(struct batch *batch) {
    task_stop(&batch->task);
    stack_decoder_release(&batch->decoder);
    buffer_release(&batch->key_bytes);
    buffer_release(&batch->text);
    free(batch);
}

void row_queue_free(struct row_queue *queue) {
    free_batch(queue->filling);
    free_batch(queue->decoding);
    text_stacks_release(&queue->stacks);
    key_table_release(&queue->cells);
    VECTOR_RELEASE(queue->nodes);
    free(queue);
}

/* Stops early if the text grows large, since a small cell can expand enormously. */
static void decode_some(void *argument) {
    struct batch *batch = argument;
    buffer_clear(&batch->text);
    while (batch->decoded < batch->new_count && batch->text.length < BATCH_TEXT_BYTES) {
        struct new_cell *new = &batch->new_cells[batch->decoded++];
        const size_t start = batch->text.length;
        const struct cell cell = {span_from(new->key, 1), (unsigned char)new->key.data[0]};
        new->status = stack_decode(&batch->decoder, cell, &batch->text);
        new->text_length = batch->text.length - start;
    }
}

static uint32_t claim_cell(struct row_queue *queue, struct span key) {
    uint32_t *id = key_table_text(&queue->cells, key);
    if (*id != KEY_TABLE_NEW)
        return *id;
    if (queue->cell_count == FIRST_NON_NODE)
        memory_exhausted();
    queue->filling->new_cells[queue->filling->new_count++].key = key;
    return *id = queue->cell_count++;
}

static void start_batch(struct row_queue *queue) {
    struct batch *batch = queue->filling;
    for (size_t i = 0, start = 0; i < batch->count; start += batch->keys[i++].length)
        batch->keys[i].data = batch->key_bytes.data + start;
    if (queue->cells.used >= MOST_REMEMBERED_CELLS)
        key_table_release(&queue->cells);
    key_table_find_texts(&queue->cells, batch->keys, batch->count, batch->cell_ids);
    for (size_t i = 0; i < batch->count; i++)
        if (batch->cell_ids[i] == KEY_TABLE_NEW)
            batch->cell_ids[i] = claim_cell(queue, batch->keys[i]);
    batch->task = (struct task){.run = decode_some, .context = batch};
    if (batch->new_count >= FEWEST_CELLS_FOR_A_TASK)
        task_start(&batch->task);
}

static void resolve_new_cells(struct row_queue *queue, struct batch *batch) {
    task_finish(&batch->task);
    for (size_t first = 0; first < batch->new_count; first = batch->decoded) {
        if (batch->decoded == first)
            decode_some(batch);
        const struct new_cell *cells = &batch->new_cells[first];
        const size_t count = batch->decoded - first;
        for (size_t i = 0, start = 0; i < count; start += cells[i++].text_length)
            queue->texts[i] =
                (struct span){buffer_text(&batch->text) + start, cells[i].text_length};
        VECTOR_RESERVE(queue->nodes, queue->nodes.count + count);
        text_stacks_resolve(&queue->stacks, queue->texts, count,
                            &queue->nodes.items[queue->nodes.count]);
        for (size_t i = 0; i < count; i++, queue->nodes.count++)
            if (cells[i].status != STACK_READ)
                queue->nodes.items[queue->nodes.count] = FIRST_NON_NODE + cells[i].status;
    }
}

static bool add_row(struct reader *reader, const struct queued_row *row, uint32_t node) {
    reader->input->line_number = row->line_number;
    if (node < FIRST_NON_NODE)
        return builder_add_value(reader->builder, node, row->labels, row->time_ns, row->type,
                                 (struct decimal){.digits = row->value}, reader->error) ||
               reader_fail_at_line(reader);
    const enum stack_status status = node - FIRST_NON_NODE;
    stack_explain(status, reader->error);
    if (status == STACK_DESTROYED)
        return reader_fail_at_line(reader);
    if (status == STACK_BAD_ZSTD || status == STACK_BAD_HEX)
        builder_note(reader->builder, NOTE_WARNING,
                     "some stacks are damaged; if the file was edited or converted, export them as "
                     "hex: " DEEPFLOW_SAFE_QUERY);
    return reader_skip_line(reader, "%s", reader->error->text);
}

static bool complete_batch(struct row_queue *queue, struct batch *batch) {
    resolve_new_cells(queue, batch);
    const uint64_t line_number = queue->reader->input->line_number;
    bool ok = true;
    for (size_t i = 0; ok && i < batch->count; i++)
        ok = add_row(queue->reader, &batch->rows[i], queue->nodes.items[batch->cell_ids[i]]);
    queue->reader->input->line_number = line_number;
    batch->count = batch->new_count = batch->decoded = 0;
    buffer_clear(&batch->key_bytes);
    return ok;
}

bool row_queue_add(struct row_queue *queue, struct queued_row row, struct cell stack) {
    struct batch *batch = queue->filling;
    buffer_add_byte(&batch->key_bytes, (char)stack.escapes);
    buffer_add(&batch->key_bytes, stack.raw);
    batch->keys[batch->count].length = 1 + stack.raw.length;
    batch->rows[batch->count++] = row;
    if (batch->count < BATCH_ROWS && batch->key_bytes.length < BATCH_CELL_BYTES)
        return true;
    start_batch(queue);
    queue->filling = queue->decoding;
    queue->decoding = batch;
    return complete_batch(queue, queue->filling);
}

bool row_queue_flush(struct row_queue *queue) {
    start_batch(queue);
    return complete_batch(queue, queue->decoding) && complete_batch(queue, queue->filling);
}
