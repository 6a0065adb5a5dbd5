#include "formats/deepflow/json_rows.h"

#include "formats/common/json/reader.h"
#include "formats/deepflow/rows.h"

#include <strings.h>

/* Texts copied from the reader, which keeps only one at a time. */
struct cell_list {
    struct buffer bytes;
    VECTOR(struct cell) cells; /* they point into `bytes` once the list is sealed */
};

/* A row that came before the names of its columns, as when a file's keys have been sorted. */
struct early_row {
    struct cell_list values;
    uint64_t line;
};

struct json_export {
    struct export_rows rows;
    struct json_reader *json;
    struct cell_list names, names_in_use, values;
    bool awaits_meta;
    VECTOR(struct early_row) early_rows;
};

static bool holds_in_any_case(struct span text, const char *part) {
    const size_t length = strlen(part);
    for (size_t at = 0; at + length <= text.length; at++)
        if (!length || (text.data[at] == *part && strncasecmp(text.data + at, part, length) == 0))
            return true;
    return false;
}

bool deepflow_json_mentions(struct span head, const char *quoted_name) {
    bool has_opened = false;
    for (; head.length && head.data[0] && strchr("{[ \t\r\n", head.data[0]);
         head = span_from(head, 1))
        has_opened |= head.data[0] == '{';
    return has_opened && span_starts_with(head, "\"") && holds_in_any_case(head, quoted_name);
}

static void list_clear(struct cell_list *list) {
    buffer_clear(&list->bytes);
    list->cells.count = 0;
}

/* Ends the cell that began at `start`. The NUL tells "a","bc" from "ab","c". */
static void list_end_cell(struct cell_list *list, size_t start) {
    VECTOR_PUSH(list->cells, (struct cell){.raw.length = list->bytes.length - start});
    buffer_add_byte(&list->bytes, '\0');
}

static void list_add(struct cell_list *list, struct span text) {
    const size_t start = list->bytes.length;
    buffer_add(&list->bytes, text);
    list_end_cell(list, start);
}

static const struct cell *list_seal(struct cell_list *list) {
    for (size_t i = 0, start = 0; i < list->cells.count; i++) {
        list->cells.items[i].raw.data = list->bytes.data + start;
        start += list->cells.items[i].raw.length + 1;
    }
    return list->cells.items;
}

static void list_release(struct cell_list *list) {
    buffer_release(&list->bytes);
    VECTOR_RELEASE(list->cells);
}

/* Whatever is no string or number reads as empty. */
static struct span take_scalar(struct json_reader *json) {
    const enum json_kind kind = json_peek(json);
    if (kind == JSON_STRING || kind == JSON_NUMBER)
        return json_next(json).text;
    json_skip(json);
    return SPAN("");
}

static void take_cell(struct json_export *export) {
    struct cell_list *values = &export->values;
    const size_t start = values->bytes.length;
    if (json_peek(export->json) == JSON_ARRAY) {
        json_enter(export->json, JSON_ARRAY);
        while (values->bytes.length <= LIMIT_RECORD_BYTES && json_next_item(export->json))
            cell_add_element(&values->bytes, take_scalar(export->json));
    } else {
        buffer_add(&values->bytes, take_scalar(export->json));
    }
    list_end_cell(values, start);
    if (values->bytes.length > LIMIT_RECORD_BYTES || values->cells.count > MOST_COLUMNS)
        json_fail(export->json, "the row is past the limit of %d MiB or %d columns",
                  LIMIT_RECORD_BYTES >> 20, MOST_COLUMNS);
}

static bool add_values(struct json_export *export, struct cell_list *values, uint64_t line) {
    export->rows.reader->input->line_number = line;
    if (!export->names_in_use.cells.count ||
        !span_equals(buffer_span(&export->names.bytes), buffer_span(&export->names_in_use.bytes))) {
        const struct cell *names = list_seal(&export->names);
        if (!export_rows_set_columns(&export->rows, names, export->names.cells.count))
            return false;
        list_clear(&export->names_in_use);
        for (size_t i = 0; i < export->names.cells.count; i++)
            list_add(&export->names_in_use, names[i].raw);
    }
    if (values->cells.count != export->rows.columns.list.count)
        return export_rows_skip(&export->rows, "%zu cells for %zu columns", values->cells.count,
                                export->rows.columns.list.count);
    return export_rows_add(&export->rows, list_seal(values));
}

static bool add_row(struct json_export *export) {
    return json_ok(export->json) && add_values(export, &export->values, json_line(export->json));
}

static void hold_row(struct json_export *export) {
    VECTOR_PUSH(export->early_rows, (struct early_row){export->values, json_line(export->json)});
    export->values = (struct cell_list){0};
}

/* Adds them unless reading has failed, and lets them go. */
static bool settle_early_rows(struct json_export *export, bool ok) {
    for (size_t i = 0; i < export->early_rows.count; i++) {
        struct early_row *row = &export->early_rows.items[i];
        ok = ok && add_values(export, &row->values, row->line);
        list_release(&row->values);
    }
    VECTOR_RELEASE(export->early_rows);
    export->awaits_meta = false;
    return ok;
}

static bool fail_with_exception(struct json_reader *json) {
    const struct span text = take_scalar(json);
    return json_fail(json, "the export is incomplete, as ClickHouse failed part-way: %.*s",
                     (int)MIN(text.length, 800), text.data);
}

/* The rest of an object whose first key has been taken. */
static bool read_members(struct json_export *export, struct span key) {
    if (span_is(key, "exception"))
        return fail_with_exception(export->json);
    list_clear(&export->names);
    list_clear(&export->values);
    do {
        list_add(&export->names, key);
        take_cell(export);
    } while (json_next_member(export->json, &key));
    return add_row(export);
}

/* An array of rows. Those that are arrays take their names from "meta". */
static bool read_array(struct json_export *export) {
    struct json_reader *json = export->json;
    bool ok = json_enter(json, JSON_ARRAY);
    while (ok && json_next_item(json)) {
        struct span key;
        if (json_peek(json) != JSON_ARRAY) {
            ok = json_enter(json, JSON_OBJECT) &&
                 (!json_next_member(json, &key) || read_members(export, key));
            continue;
        }
        list_clear(&export->values);
        for (json_enter(json, JSON_ARRAY); json_next_item(json);)
            take_cell(export);
        if (export->awaits_meta)
            hold_row(export);
        else
            ok = add_row(export);
    }
    return ok && json_ok(json);
}

static void read_meta(struct json_export *export) {
    struct json_reader *json = export->json;
    list_clear(&export->names);
    for (json_enter(json, JSON_ARRAY); json_next_item(json);) {
        json_enter(json, JSON_OBJECT);
        for (struct span key; json_next_member(json, &key);)
            if (span_is(key, "name"))
                list_add(&export->names, take_scalar(json));
            else
                json_skip(json);
    }
}

/* As opposed to a column of a row. Tools that rewrite JSON may put any of them first. */
static bool is_member_of_whole_export(struct span key) {
    return span_is(key, "meta") || span_is(key, "data") || span_is(key, "statistics") ||
           span_is(key, "rows") || span_is(key, "rows_before_limit_at_least");
}

static bool read_object(struct json_export *export) {
    struct json_reader *json = export->json;
    struct span key;
    if (!json_enter(json, JSON_OBJECT) || !json_next_member(json, &key))
        return json_ok(json);
    if (!is_member_of_whole_export(key))
        return read_members(export, key);
    export->awaits_meta = !span_is(key, "meta");
    bool ok = true;
    do {
        if (span_is(key, "meta"))
            read_meta(export);
        else if (span_is(key, "data"))
            ok = read_array(export);
        else
            ok = span_is(key, "exception") ? fail_with_exception(json) : json_skip(json);
    } while (ok && json_next_member(json, &key));
    return settle_early_rows(export, ok && json_ok(json));
}

bool deepflow_json_rows_read(struct reader *reader) {
    struct json_export export = {.json = json_reader_new(reader->input, reader->error)};
    export_rows_init(&export.rows, reader);
    bool ok = true;
    while (ok && json_peek(export.json) != JSON_END)
        ok = json_peek(export.json) == JSON_ARRAY ? read_array(&export) : read_object(&export);
    if (!ok && json_was_cut_short(export.json)) {
        reader->input->line_number = json_line(export.json);
        ok = export_rows_cut_short(&export.rows, "the file ends inside its JSON");
    }
    ok = ok && export_rows_finish(&export.rows);
    json_reader_free(export.json);
    export_rows_release(&export.rows);
    list_release(&export.names);
    list_release(&export.names_in_use);
    list_release(&export.values);
    return ok;
}
