/* Rows on their way into the profile. Each distinct stack cell is decoded once, a batch at a time
 * on the pool, while the batch before it joins the call tree. */
#pragma once

#include "formats/common/table/cell.h"
#include "formats/reader.h"

struct queued_row {
    int64_t value, time_ns;
    uint64_t line_number;
    uint32_t type, labels;
};

struct row_queue;

struct row_queue *row_queue_new(struct reader *reader);
void row_queue_free(struct row_queue *queue);

/* Either may skip earlier rows, or fail over one, naming its line. */
bool row_queue_add(struct row_queue *queue, struct queued_row row, struct cell stack);
bool row_queue_flush(struct row_queue *queue);
