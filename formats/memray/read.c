/* What `memray transform csv` writes. A stack is "function;file;line|caller;file;line|...". */
#include "formats/common/scan.h"
#include "formats/common/table/delimited.h"

#define HEADER "allocator,num_allocations,size,tid,thread_name,stack_trace"

enum column { ALLOCATOR, OBJECTS, BYTES, THREAD, STACK, COLUMN_COUNT };
enum { MOST_COLUMNS = 64 };

struct table {
    struct reader *reader;
    struct delimited row;
    size_t places[COLUMN_COUNT], width;
    struct buffer storage;
    id_vector frames;
};

static bool find_columns(struct table *table) {
    static const char *const names[COLUMN_COUNT] = {"allocator", "num_allocations", "size",
                                                    "thread_name", "stack_trace"};
    unsigned found = 0;
    for (size_t place = 0; place < table->row.cells.count; place++) {
        const struct span name = span_trim(table->row.cells.items[place].raw);
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            if (span_is_in_any_case(name, names[column])) {
                table->places[column] = place;
                found |= 1U << column;
            }
    }
    table->width = table->row.cells.count;
    return found == (1U << COLUMN_COUNT) - 1;
}

static bool take_header(struct table *table, struct span line) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        table->row.separator = *separator;
        table->row.has_quoting = true;
        delimited_split(&table->row, line, true, MOST_COLUMNS);
        if (find_columns(table))
            return true;
    }
    return false;
}

static bool is_header(struct span line) {
    struct table table = {0};
    const bool is_found = take_header(&table, line);
    VECTOR_RELEASE(table.row.cells);
    return is_found;
}

static enum confidence sniff_memray(struct span head, bool is_whole) {
    return scan_has_header(head, is_whole, is_header) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

/* It lasts until the next call. A backslash is only a byte here. */
static struct span text_of(struct table *table, enum column column) {
    struct cell cell = table->row.cells.items[table->places[column]];
    cell.escapes &= CELL_DOUBLED_QUOTES;
    return span_trim(cell_text(cell, &table->storage));
}

/* More cells than names mean a separator inside a cell, unless they are empty. */
static bool split_row(struct table *table, struct span line) {
    delimited_split(&table->row, line, true, MOST_COLUMNS);
    bool fits = !table->row.is_unclosed;
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        fits &= table->places[column] < table->row.cells.count;
    for (size_t place = table->width; place < table->row.cells.count; place++)
        fits &= !table->row.cells.items[place].raw.length;
    return fits;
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

static bool parse_count(struct table *table, enum column column, int64_t *count) {
    struct error ignored = {0};
    bool is_rounded = false;
    if (!cell_parse_integer(text_of(table, column), count, &is_rounded, &ignored))
        return false;
    return !is_rounded && *count >= 0;
}

static bool take_row(struct table *table, struct span line) {
    struct reader *reader = table->reader;
    int64_t values[2];
    if (!split_row(table, line) || !parse_count(table, OBJECTS, &values[0]) ||
        !parse_count(table, BYTES, &values[1]))
        return is_header(line) || scan_skip(reader, line, "row of allocations");
    table->frames.count = 0;
    for (struct span stack = text_of(table, STACK); stack.length;)
        VECTOR_PUSH(table->frames, add_frame(reader->builder, span_take_until(&stack, '|')));
    struct label labels[2];
    labels[0] = builder_text_label(reader->builder, "allocator", text_of(table, ALLOCATOR));
    labels[1] = builder_text_label(reader->builder, "thread", text_of(table, THREAD));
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
    bool ok = scan_read_header(reader, is_header, HEADER, &line) && take_header(&table, line);
    while (ok && input_line(reader->input, &line))
        ok = !span_trim(line).length || take_row(&table, line);
    buffer_release(&table.storage);
    VECTOR_RELEASE(table.row.cells);
    VECTOR_RELEASE(table.frames);
    return ok;
}

const struct format format_memray = {
    .name = "memray",
    .summary = "what memray transform csv writes",
    .sniff = sniff_memray,
    .read = read_memray,
};
