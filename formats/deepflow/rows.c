#include "formats/deepflow/rows.h"

#include "base/timestamp.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void export_rows_init(struct export_rows *rows, struct reader *reader) {
    *rows = (struct export_rows){.reader = reader,
                                 .queue = row_queue_new(reader),
                                 .owners = {.builder = reader->builder},
                                 .time_ns = NO_TIME,
                                 .first_ns = INT64_MAX,
                                 .last_ns = NO_TIME};
}

void export_rows_release(struct export_rows *rows) {
    columns_release(&rows->columns);
    row_queue_free(rows->queue);
    owners_release(&rows->owners);
    buffer_release(&rows->storage);
    buffer_release(&rows->time_text);
}

bool export_rows_set_columns(struct export_rows *rows, const struct cell *names, size_t count) {
    columns_release(&rows->columns);
    owners_forget(&rows->owners);
    for (size_t i = 0; i < count; i++)
        columns_add(&rows->columns, cell_text(names[i], &rows->storage));
    if (!columns_check(&rows->columns, rows->reader->error))
        return reader_fail_at_line(rows->reader);
    if (columns_find(&rows->columns, COLUMN_EVENT) == NO_COLUMN)
        builder_note(rows->reader->builder, NOTE_INFO,
                     "without the column profile_event_type, all rows are taken as one event");
    return true;
}

/* NO_TIME if the row has none that can be read. */
static int64_t read_time(struct export_rows *rows, const struct cell *cells) {
    size_t column = columns_find(&rows->columns, COLUMN_TIME);
    if (column == NO_COLUMN)
        column = columns_find(&rows->columns, COLUMN_COLLECTED);
    const struct span text = column == NO_COLUMN ? SPAN("") : cells[column].raw;
    if (span_equals(text, buffer_span(&rows->time_text)))
        return rows->time_ns;
    buffer_clear(&rows->time_text);
    buffer_add(&rows->time_text, text);
    bool lacks_zone = false;
    if (!cell_parse_time(text, &rows->time_ns, &lacks_zone))
        return rows->time_ns = NO_TIME;
    rows->lacks_zone |= lacks_zone;
    rows->first_ns = MIN(rows->first_ns, rows->time_ns);
    rows->last_ns = MAX(rows->last_ns, rows->time_ns);
    return rows->time_ns;
}

static void read_last_time(struct export_rows *rows, const struct cell *cells) {
    const size_t column = columns_find(&rows->columns, COLUMN_LAST_TIME);
    int64_t time_ns = 0;
    bool lacks_zone = false;
    if (column != NO_COLUMN && cell_parse_time(cells[column].raw, &time_ns, &lacks_zone))
        rows->last_ns = MAX(rows->last_ns, time_ns);
}

/* A counter's total is right without its time, but a gauge's is not. */
static bool accept_untimed(struct export_rows *rows, uint32_t type) {
    struct reader *reader = rows->reader;
    const bool is_gauge = builder_type(reader->builder, type)->is_gauge;
    const struct span text = buffer_span(&rows->time_text);
    if (!text.length && is_gauge)
        builder_note(reader->builder, NOTE_WARNING,
                     "%s is a level, but its rows have no time, so all readings were added; export "
                     "the column time too",
                     builder_text(reader->builder, builder_type(reader->builder, type)->name));
    if (!text.length || (rows->has_untimed_row && !is_gauge))
        return true;
    error_format(reader->error,
                 "line %" PRIu64 ": the time \"%.*s\" is unreadable or ambiguous; write it as "
                 "2024-01-02 03:04:05 or in Unix seconds",
                 reader->input->line_number, SPAN_QUOTE(text));
    if (is_gauge || reader->options->strict)
        return false;
    builder_note(reader->builder, NOTE_WARNING, "%s (such rows count, but have no time)",
                 reader->error->text);
    rows->has_untimed_row = true;
    return true;
}

/* As WITH TOTALS and spreadsheets put below a table. */
static bool is_summary(const struct columns *columns, const struct cell *cells) {
    const size_t event = columns_find(columns, COLUMN_EVENT);
    return !span_trim(cells[columns_find(columns, COLUMN_STACK)].raw).length &&
           (event == NO_COLUMN || !span_trim(cells[event].raw).length);
}

bool export_rows_skip(struct export_rows *rows, const char *format, ...) {
    struct error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    const bool is_listed =
        builder_metadata(rows->reader->builder)->skipped_lines < SKIPPED_LINES_LISTED;
    return (!is_listed || row_queue_flush(rows->queue)) &&
           reader_skip_line(rows->reader, "%s", cause.text);
}

bool export_rows_cut_short(struct export_rows *rows, const char *sign) {
    return row_queue_flush(rows->queue) && reader_cut_short(rows->reader, "%s", sign);
}

bool export_rows_add(struct export_rows *rows, const struct cell *cells) {
    struct reader *reader = rows->reader;
    const struct columns *columns = &rows->columns;
    if (is_summary(columns, cells))
        return export_rows_skip(rows, "no stack and no event, like a row of totals");
    int64_t value = 0;
    bool is_rounded = false;
    if (!cell_parse_integer(cells[columns_find(columns, COLUMN_VALUE)].raw, &value, &is_rounded,
                            reader->error))
        return export_rows_skip(rows, "%s", reader->error->text);
    rows->has_rounded_value |= is_rounded;
    struct owner owner;
    if (!owners_resolve(&rows->owners, columns, cells, &owner, reader->error))
        return reader_fail_at_line(reader);
    const int64_t time_ns = read_time(rows, cells);
    if (time_ns == NO_TIME && !accept_untimed(rows, owner.type))
        return false;
    read_last_time(rows, cells);
    const struct queued_row row = {value, time_ns, reader->input->line_number, owner.type,
                                   owner.labels};
    return row_queue_add(rows->queue, row, cells[columns_find(columns, COLUMN_STACK)]);
}

bool export_rows_finish(struct export_rows *rows) {
    struct reader *reader = rows->reader;
    struct builder *builder = reader->builder;
    if (!row_queue_flush(rows->queue))
        return false;
    if (reader_only_skipped(reader))
        return error_set(reader->error,
                         "no row can be read: %.500s; export with: " DEEPFLOW_SAFE_QUERY,
                         buffer_text(&reader->skipped));
    event_types_finish(&rows->owners.types, builder);
    /* A row stands for the second that it names. */
    int64_t span_ns = 0;
    if (rows->first_ns <= rows->last_ns &&
        !__builtin_sub_overflow(rows->last_ns, rows->first_ns, &span_ns) &&
        span_ns < INT64_MAX - NANOSECONDS_PER_SECOND) {
        builder_metadata(builder)->start_ns = rows->first_ns;
        builder_metadata(builder)->duration_ns = span_ns + NANOSECONDS_PER_SECOND;
    }
    if (rows->lacks_zone)
        builder_note(builder, NOTE_INFO,
                     "times have no zone and are read as UTC, though DeepFlow's default is "
                     "Asia/Shanghai; export toUnixTimestamp(time) for true times");
    if (rows->has_rounded_value)
        builder_note(
            builder, NOTE_WARNING,
            "some values are written like 1.23E+11, so a spreadsheet may have rounded them");
    return true;
}
