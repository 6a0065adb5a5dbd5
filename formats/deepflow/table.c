#include "formats/deepflow/table.h"

#include "formats/common/table/delimited.h"
#include "formats/deepflow/rows.h"

#include <inttypes.h>

enum { MOST_TITLE_LINES = 32 };

static bool names_columns(const struct delimited *table) {
    unsigned roles = 0;
    for (size_t i = 0; i < table->cells.count; i++)
        if (table->cells.items[i].raw.length)
            roles |= 1U << column_role_of(table->cells.items[i].raw);
    const unsigned telling = roles & (1U << COLUMN_STACK | 1U << COLUMN_VALUE | 1U << COLUMN_EVENT);
    const unsigned known = roles & ((1U << COLUMN_LABEL) - 1);
    return telling && (known & (known - 1));
}

/* If `line` names the columns, leaves its syntax and cells in `table`. */
static bool split_header(struct delimited *table, struct span line) {
    span_take_prefix(&line, "\xef\xbb\xbf");
    for (const char *separator = "\t,;|"; *separator; separator++) {
        table->separator = *separator;
        table->has_quoting = *separator != '\t' || span_find(line, '"') != SPAN_NOT_FOUND;
        delimited_split(table, line, true, MOST_COLUMNS + 1);
        if (names_columns(table))
            return true;
    }
    return false;
}

/* Rows without their names, or drawn as a box, deserve better than "unknown format". */
static bool has_compressed_cell(struct span head) {
    static const char *const starts[] = {"\t(\xb5/\xfd", "\"(\xb5/\xfd", "\u2502 (\xb5/\xfd",
                                         "\t28B52FFD",   "\"28B52FFD",   "\u2502 28B52FFD"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_find_text(head, starts[i]) != SPAN_NOT_FOUND)
            return true;
    return span_starts_with(head, "28B52FFD");
}

enum confidence deepflow_table_sniff(struct span head, bool is_whole) {
    struct delimited table = {0};
    struct span rest = head;
    struct span line;
    bool found = false;
    for (int i = 0; !found && i <= MOST_TITLE_LINES && sniff_line(&rest, is_whole, &line); i++)
        found = split_header(&table, line);
    VECTOR_RELEASE(table.cells);
    if (found)
        return CONFIDENCE_CERTAIN;
    return has_compressed_cell(span_head(span_take_until(&head, '\n'), 1024)) ? CONFIDENCE_LIKELY
                                                                              : CONFIDENCE_NONE;
}

/* As in "Code: 241. DB::Exception: ...". The name alone may be a frame, in a profile of ClickHouse.
 */
struct span clickhouse_find_exception(struct span text) {
    while (text.length) {
        text = span_from(text, span_find_text(text, "Code: "));
        struct span rest = span_from(text, strlen("Code: "));
        uint64_t code = 0;
        if (span_take_unsigned(&rest, 10, &code) &&
            (span_starts_with(rest, ", ") || span_starts_with(rest, ". ")))
            return span_head(span_trim(span_take_until(&text, '\n')), 800);
        text = rest;
    }
    return text;
}

static bool read_header(struct export_rows *rows, struct delimited *table) {
    struct reader *reader = rows->reader;
    struct span line;
    for (int i = 0; i <= MOST_TITLE_LINES && input_line(reader->input, &line); i++) {
        if (split_header(table, line))
            return export_rows_set_columns(rows, table->cells.items, table->cells.count) &&
                   reader_check_line_end(reader);
        if (has_compressed_cell(line))
            break;
        if (span_trim(line).length)
            builder_note(reader->builder, NOTE_COMMENT, "%.*s", SPAN_QUOTE(line));
    }
    return error_set(reader->error, "this export of DeepFlow does not start with its column names "
                                    "as TSV or CSV; export with: " DEEPFLOW_SAFE_QUERY);
}

static size_t count_filled_cells(const struct delimited *table) {
    size_t count = table->cells.count;
    while (count && !span_trim(table->cells.items[count - 1].raw).length)
        count--;
    return count;
}

static bool is_all_digits(struct span text) {
    uint64_t ignored = 0;
    return span_take_unsigned(&text, 10, &ignored) && !text.length;
}

static bool lacks_line_end(struct span row) {
    return !span_ends_with(row, "\n") && !span_ends_with(row, "\r");
}

/* ClickHouse ends every line. A last cell that closes a quote or an array is whole even so. */
static bool check_last_row(struct export_rows *rows, const struct delimited *table,
                           struct span row) {
    const bool is_closed =
        (table->has_quoting && span_ends_with(row, "\"") && !span_ends_with(row, "\"\"")) ||
        span_ends_with(row, "']") || span_ends_with(row, "[]");
    return is_closed || !span_trim(row).length ||
           VECTOR_LAST(rows->columns.list).role == COLUMN_IGNORED ||
           export_rows_cut_short(rows, "the last line has no line end, so it may be unfinished");
}

/* Whatever is not plainly a row of data. */
static bool read_unusual_row(struct export_rows *rows, struct delimited *table, struct span text) {
    struct reader *reader = rows->reader;
    const size_t expected = rows->columns.list.count;
    const size_t filled = count_filled_cells(table);
    if (!filled && !table->is_unclosed)
        return true;
    const struct span exception = clickhouse_find_exception(text);
    if (exception.length)
        return error_set(reader->error,
                         "the export is incomplete, as ClickHouse failed part-way: %.*s",
                         (int)exception.length, exception.data);
    /* Exports may be joined one after another. */
    struct delimited next = {0};
    if (split_header(&next, text)) {
        VECTOR_RELEASE(table->cells);
        *table = next;
        return export_rows_set_columns(rows, table->cells.items, table->cells.count);
    }
    VECTOR_RELEASE(next.cells);
    if (table->is_unclosed)
        return export_rows_cut_short(rows, "a quoted cell runs to the end, and is left out");
    if (table->cells.count < expected && lacks_line_end(text))
        return export_rows_cut_short(rows, "the last row is unfinished, and is left out");
    if (table->cells.count < expected || filled > expected)
        return export_rows_skip(rows, "%zu cell%s where the header has %zu", table->cells.count,
                                table->cells.count == 1 ? "" : "s", expected);
    /* The formats that end in WithNamesAndTypes have a row of types. */
    const struct span value = table->cells.items[columns_find(&rows->columns, COLUMN_VALUE)].raw;
    return span_is(value, "Int64") || span_is(value, "UInt64") ||
           export_rows_add(rows, table->cells.items);
}

static bool read_row(struct export_rows *rows, struct delimited *table, struct span text) {
    const bool is_usual =
        table->cells.count == rows->columns.list.count && !table->is_unclosed &&
        is_all_digits(table->cells.items[columns_find(&rows->columns, COLUMN_VALUE)].raw);
    return is_usual ? export_rows_add(rows, table->cells.items)
                    : read_unusual_row(rows, table, text);
}

static uint64_t count_inner_line_ends(struct span row) {
    uint64_t count = 0;
    for (span_take_until(&row, '\n'); row.length; span_take_until(&row, '\n'))
        count++;
    return count;
}

static bool read_rows(struct export_rows *rows, struct delimited *table) {
    struct input *input = rows->reader->input;
    while (input_need(input, 1) && !input->failed) {
        const size_t length = delimited_split(table, input->unread, input->ended, MOST_COLUMNS + 1);
        if (!length && input->unread.length > LIMIT_RECORD_BYTES)
            return error_set(rows->reader->error,
                             "line %" PRIu64 ": the row is longer than the limit of %d MiB",
                             input->line_number + 1, LIMIT_RECORD_BYTES >> 20);
        if (!length) {
            /* Doubling keeps a long row from being split again and again. */
            input_need(input, input->unread.length * 2);
            continue;
        }
        const struct span text = span_head(input->unread, length);
        const uint64_t further_lines = table->has_quoting ? count_inner_line_ends(text) : 0;
        input->line_number++;
        if (!read_row(rows, table, text) ||
            (length == input->unread.length && lacks_line_end(text) &&
             !check_last_row(rows, table, text)))
            return false;
        input->line_number += further_lines;
        input_consume(input, length);
    }
    return true;
}

bool deepflow_table_read(struct reader *reader) {
    struct export_rows rows;
    struct delimited table = {0};
    export_rows_init(&rows, reader);
    const bool ok =
        read_header(&rows, &table) && read_rows(&rows, &table) && export_rows_finish(&rows);
    VECTOR_RELEASE(table.cells);
    export_rows_release(&rows);
    return ok;
}
