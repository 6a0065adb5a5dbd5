#include "workspace/clickhouse/result_stream.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "formats/deepflow/table.h"

enum { TAIL_BYTES = 32 << 10 };

struct result_stream {
    struct stream stream;
    struct stream *body;
    struct buffer tail; /* the last bytes received */
    bool is_past_rows;
};

static void remember(struct buffer *tail, struct span bytes) {
    buffer_add(tail, span_from(bytes, bytes.length - MIN(bytes.length, TAIL_BYTES)));
    if (tail->length > 2 * TAIL_BYTES) {
        memmove(tail->data, tail->data + tail->length - TAIL_BYTES, TAIL_BYTES);
        buffer_set_length(tail, TAIL_BYTES);
    }
}

/* How many of the bytes belong to rows. No row is empty, so an empty line ends them. */
static size_t take_rows(struct result_stream *self, struct span bytes) {
    if (self->is_past_rows)
        return 0;
    if (bytes.data[0] == '\n' && span_ends_with(buffer_span(&self->tail), "\n")) {
        self->is_past_rows = true;
        return 0;
    }
    for (struct span rest = bytes; rest.length;) {
        span_take_until(&rest, '\n');
        if (span_starts_with(rest, "\n")) {
            self->is_past_rows = true;
            return bytes.length - rest.length;
        }
    }
    return bytes.length;
}

/* An empty line, and one more that ends in a number. */
static bool ends_with_totals(struct span tail) {
    if (tail.length < 2 || !span_ends_with(tail, "\n") || !is_digit(tail.data[tail.length - 2]))
        return false;
    const size_t line_end = span_find_last(span_head(tail, tail.length - 1), '\n');
    return line_end != SPAN_NOT_FOUND && span_ends_with(span_head(tail, line_end), "\n");
}

static ssize_t conclude(const struct result_stream *self, bool has_failed, struct error *error) {
    if (!has_failed && ends_with_totals(buffer_span(&self->tail)))
        return 0;
    const struct span exception = clickhouse_find_exception(buffer_span(&self->tail));
    if (exception.length)
        error_format(error, "ClickHouse failed part-way: %.*s", (int)exception.length,
                     exception.data);
    else if (!has_failed)
        error_format(error,
                     "the reply was cut short, or is not ClickHouse's: it lacks its last row");
    return -1;
}

static ssize_t read_result(struct stream *stream, char *bytes, size_t capacity,
                           struct error *error) {
    struct result_stream *self = (struct result_stream *)stream;
    for (;;) {
        const ssize_t count = self->body->read(self->body, bytes, capacity, error);
        if (count <= 0)
            return conclude(self, count < 0, error);
        const struct span received = {bytes, (size_t)count};
        const size_t row_bytes = take_rows(self, received);
        remember(&self->tail, received);
        if (row_bytes)
            return (ssize_t)row_bytes;
    }
}

static void free_result(struct stream *stream) {
    struct result_stream *self = (struct result_stream *)stream;
    self->body->free(self->body);
    buffer_release(&self->tail);
    free(self);
}

struct stream *result_stream_new(struct stream *body) {
    struct result_stream *self = allocate(1, sizeof *self);
    *self =
        (struct result_stream){.stream = {.read = read_result, .free = free_result}, .body = body};
    return &self->stream;
}
