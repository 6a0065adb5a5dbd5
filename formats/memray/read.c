/* What `memray transform csv` writes. A stack is "function;file;line|caller;file;line|...". */
#include "formats/common/scan.h"

#define HEADER "allocator,num_allocations,size,tid,thread_name,stack_trace"

enum { ALLOCATOR, OBJECTS, BYTES, TID, THREAD, STACK, COLUMN_COUNT };

struct table {
    struct reader *reader;
    struct buffer cells[COLUMN_COUNT];
    id_vector frames;
};

static bool is_header(struct span line) {
    return span_is(line, HEADER);
}

static enum confidence sniff_memray(struct span head, bool is_whole) {
    return scan_has_header(head, is_whole, is_header) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

/* False unless the line has a cell for each column. */
static bool split(struct table *table, struct span line) {
    size_t column = 0;
    bool is_quoted = false;
    buffer_clear(&table->cells[0]);
    for (size_t i = 0; i < line.length; i++) {
        const bool is_doubled = is_quoted && span_starts_with(span_from(line, i), "\"\"");
        if (line.data[i] == '"' && !is_doubled)
            is_quoted = !is_quoted;
        else if (line.data[i] != ',' || is_quoted)
            buffer_add_byte(&table->cells[column], line.data[i += is_doubled]);
        else if (++column < COLUMN_COUNT)
            buffer_clear(&table->cells[column]);
        else
            return false;
    }
    return column == STACK && !is_quoted;
}

static uint32_t add_frame(struct builder *builder, struct span text) {
    struct frame frame = {.name = builder_add_string(builder, span_take_until(&text, ';'))};
    const size_t last = span_find_last(text, ';');
    struct span digits = span_from(span_from(text, last), 1);
    uint64_t line = 0;
    frame.file = builder_add_string(builder, span_head(text, last));
    frame.line = span_take_unsigned(&digits, 10, &line) && line <= INT32_MAX ? (int32_t)line : 0;
    return builder_add_frame(builder, frame);
}

static bool parse_count(const struct buffer *cell, int64_t *count) {
    struct span digits = buffer_span(cell);
    uint64_t number = 0;
    const bool ok =
        span_take_unsigned(&digits, 10, &number) && !digits.length && number <= INT64_MAX;
    *count = ok ? (int64_t)number : 0;
    return ok;
}

static bool take_row(struct table *table, struct span line) {
    struct reader *reader = table->reader;
    int64_t values[2];
    if (!split(table, line) || !parse_count(&table->cells[OBJECTS], &values[0]) ||
        !parse_count(&table->cells[BYTES], &values[1]))
        return is_header(line) || scan_skip(reader, line, "row of allocations");
    table->frames.count = 0;
    for (struct span stack = buffer_span(&table->cells[STACK]); stack.length;)
        VECTOR_PUSH(table->frames, add_frame(reader->builder, span_take_until(&stack, '|')));
    struct label labels[] = {
        builder_text_label(reader->builder, "allocator", buffer_span(&table->cells[ALLOCATOR])),
        builder_text_label(reader->builder, "thread", buffer_span(&table->cells[THREAD]))};
    uint32_t node = 0;
    return (scan_add_stack(reader, &table->frames, &node) &&
            builder_add_sample(reader->builder, node,
                               builder_add_labels(reader->builder, labels, COUNT_OF(labels)),
                               NO_TIME, values, reader->error))
               ? reader_check_line_end(reader)
               : reader_fail_at_line(reader);
}

static bool read_memray(struct reader *reader) {
    struct table table = {.reader = reader};
    builder_add_type(reader->builder, "inuse_objects", "count");
    builder_add_type(reader->builder, "inuse_space", "bytes");
    struct span line;
    bool ok = scan_read_header(reader, is_header, HEADER, &line);
    while (ok && input_line(reader->input, &line))
        ok = !span_trim(line).length || take_row(&table, span_trim(line));
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        buffer_release(&table.cells[i]);
    VECTOR_RELEASE(table.frames);
    return ok;
}

const struct format format_memray = {
    .name = "memray",
    .summary = "what memray transform csv writes",
    .sniff = sniff_memray,
    .read = read_memray,
};
