#include "formats/firefox/table.h"

#include <inttypes.h>

enum { MOST_RAW_COLUMNS = 32, MOST_PLAIN_DIGITS = 18 };

const char *const field_names[FIELD_COUNT] = {
    [FIELD_ADDRESS] = "address",
    [FIELD_CATEGORY] = "category",
    [FIELD_COLUMN] = "column",
    [FIELD_COLUMN_NUMBER] = "columnNumber",
    [FIELD_CPU_DELTA] = "threadCPUDelta",
    [FIELD_FILE_NAME] = "fileName",
    [FIELD_FRAME] = "frame",
    [FIELD_FUNC] = "func",
    [FIELD_INLINE_DEPTH] = "inlineDepth",
    [FIELD_LIB] = "lib",
    [FIELD_LINE] = "line",
    [FIELD_LINE_NUMBER] = "lineNumber",
    [FIELD_LOCATION] = "location",
    [FIELD_MEMORY_ADDRESS] = "memoryAddress",
    [FIELD_NAME] = "name",
    [FIELD_PREFIX] = "prefix",
    [FIELD_PREFIX_OFFSET] = "prefixOffset",
    [FIELD_RESOURCE] = "resource",
    [FIELD_SOURCE] = "source",
    [FIELD_SOURCE_NAME] = "filename",
    [FIELD_STACK] = "stack",
    [FIELD_TIME] = "time",
    [FIELD_TIME_DELTAS] = "timeDeltas",
    [FIELD_WEIGHT] = "weight",
};

/* FIELD_COUNT for a column that is not read. */
static enum field find_field(struct span name) {
    enum field field = 0;
    while (field < FIELD_COUNT && !span_is(name, field_names[field]))
        field++;
    return field;
}

/* Nearly every number is a few digits with at most a point. */
static bool parse_plain(struct span text, struct decimal *number) {
    if (text.length > MOST_PLAIN_DIGITS)
        return false;
    *number = (struct decimal){0};
    for (size_t i = 0; i < text.length; i++) {
        if (is_digit(text.data[i]))
            number->digits = number->digits * 10 + (text.data[i] - '0');
        else if (text.data[i] == '.')
            number->places = (unsigned)(text.length - i - 1);
        else
            return false;
    }
    return true;
}

static int64_t drop_places(int64_t digits, unsigned count) {
    const int64_t divisor = power_of_ten(count);
    return digits / divisor + digits % divisor * 2 / divisor;
}

struct cell cell_read(struct json_reader *json) {
    const enum json_kind kind = json_peek(json);
    if (kind != JSON_NUMBER) {
        json_skip(json);
        return (struct cell){.kind = kind == JSON_NULL ? CELL_NULL : CELL_OTHER};
    }
    const struct span text = json_next(json).text;
    struct decimal number;
    if (!parse_plain(text, &number) && decimal_parse(text, &number) > DECIMAL_ROUNDED)
        return (struct cell){.kind = CELL_OTHER};
    if (number.places > CELL_MAX_PLACES)
        number = (struct decimal){drop_places(number.digits, number.places - CELL_MAX_PLACES),
                                  CELL_MAX_PLACES};
    for (; number.places && number.digits % 10 == 0; number.places--)
        number.digits /= 10;
    return (struct cell){CELL_NUMBER, number};
}

bool cell_scale(struct cell cell, unsigned places, int64_t *value) {
    if (cell.kind != CELL_NUMBER)
        return false;
    if (cell.number.places < places)
        return !__builtin_mul_overflow(cell.number.digits,
                                       power_of_ten(places - cell.number.places), value);
    *value = cell.number.places == places
                 ? cell.number.digits
                 : drop_places(cell.number.digits, cell.number.places - places);
    return true;
}

int64_t cell_index(struct cell cell) {
    if (cell.kind == CELL_NULL)
        return INDEX_NONE;
    return cell.kind == CELL_NUMBER && !cell.number.places && cell.number.digits >= INDEX_NONE
               ? cell.number.digits
               : INDEX_BAD;
}

static void column_put(struct column *column, struct cell cell) {
    column->places = MAX(column->places, cell.number.places);
    spool_put(&column->cells, cell.kind + cell.number.places);
    spool_put(&column->cells, cell.number.digits);
}

struct cell column_take(struct column *column) {
    if (!column)
        return (struct cell){0};
    const unsigned tag = (unsigned)spool_take(&column->cells);
    const enum cell_kind kind = MIN(tag, CELL_NUMBER);
    return (struct cell){kind, {spool_take(&column->cells), MIN(tag - kind, CELL_MAX_PLACES)}};
}

static size_t column_rows(const struct column *column) {
    return column ? column->cells.count / 2 : 0;
}

struct column *table_column(const struct table *table, enum field field) {
    for (size_t i = table->columns.count; i--;)
        if (table->columns.items[i].field == field)
            return &table->columns.items[i];
    return NULL;
}

size_t table_rows(const struct table *table, enum field field) {
    return column_rows(table_column(table, field));
}

void table_append(struct table *table, enum field field, struct cell cell) {
    if (!table_column(table, field))
        VECTOR_PUSH(table->columns, (struct column){.field = field});
    column_put(table_column(table, field), cell);
}

/* Takes over the column. */
static void keep_column(struct table *table, struct column *column, enum field field) {
    column->field = field;
    if (field < FIELD_COUNT && column_rows(column))
        VECTOR_PUSH(table->columns, *column);
    else
        spool_release(&column->cells);
}

static void read_array(struct table *table, enum field field, struct json_reader *json) {
    struct column column = {0};
    json_enter(json, JSON_ARRAY);
    while (json_next_item(json))
        column_put(&column, cell_read(json));
    keep_column(table, &column, field);
}

/* The rows of a raw table, by position. Its schema may follow them. */
struct raw_rows {
    VECTOR(struct column) columns;
    size_t count;
    enum field fields[MOST_RAW_COLUMNS];
    bool has_schema;
};

static void read_schema(struct raw_rows *rows, struct json_reader *json) {
    rows->has_schema = json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        const enum field field = find_field(key);
        const int64_t position = cell_index(cell_read(json));
        if (position >= 0 && position < MOST_RAW_COLUMNS)
            rows->fields[position] = field;
        else if (field < FIELD_COUNT)
            json_fail(json, "the position of \"%s\" is not a whole number below %d",
                      field_names[field], MOST_RAW_COLUMNS);
    }
}

static void put_raw(struct raw_rows *rows, size_t position, struct cell cell) {
    if (position == rows->columns.count) {
        VECTOR_PUSH(rows->columns, (struct column){0});
        for (size_t i = 0; i < rows->count; i++)
            column_put(&VECTOR_LAST(rows->columns), (struct cell){0});
    }
    if (!rows->has_schema || rows->fields[position] < FIELD_COUNT)
        column_put(&rows->columns.items[position], cell);
}

/* A row leaves out the nulls at its end. */
static void read_rows(struct raw_rows *rows, struct json_reader *json) {
    json_enter(json, JSON_ARRAY);
    for (; json_next_item(json); rows->count++) {
        size_t position = 0;
        json_enter(json, JSON_ARRAY);
        while (json_next_item(json)) {
            const struct cell cell = cell_read(json);
            if (position < MOST_RAW_COLUMNS)
                put_raw(rows, position++, cell);
        }
        for (; position < MAX(rows->columns.count, 1); position++)
            put_raw(rows, position, (struct cell){0});
    }
}

static enum weight_type read_weight_type(struct json_reader *json) {
    struct span text;
    if (json_take_null(json) || !json_expect(json, JSON_STRING, &text) || span_is(text, "samples"))
        return WEIGHT_SAMPLES;
    if (span_is(text, "tracing-ms"))
        return WEIGHT_MILLISECONDS;
    if (!span_is(text, "bytes"))
        json_fail(json, "the weightType \"%.*s\" is none of samples, tracing-ms and bytes",
                  SPAN_QUOTE(text));
    return WEIGHT_BYTES;
}

void table_read(struct table *table, struct json_reader *json) {
    table_release(table);
    if (json_take_null(json))
        return;
    struct raw_rows rows = {0};
    for (size_t i = 0; i < MOST_RAW_COLUMNS; i++)
        rows.fields[i] = FIELD_COUNT;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        const enum field field = find_field(key);
        if (span_is(key, "schema") && !rows.has_schema)
            read_schema(&rows, json);
        else if (span_is(key, "data"))
            read_rows(&rows, json);
        else if (span_is(key, "weightType"))
            table->weight_type = read_weight_type(json);
        else if (field == FIELD_COUNT)
            json_skip(json);
        else if (!json_take_null(json))
            read_array(table, field, json);
    }
    if (rows.count && !rows.has_schema)
        json_fail(json, "a table has \"data\" but no \"schema\"");
    for (size_t i = 0; i < rows.columns.count; i++)
        keep_column(table, &rows.columns.items[i], rows.fields[i]);
    VECTOR_RELEASE(rows.columns);
}

index_vector table_take_indexes(const struct table *table, enum field field) {
    struct column *column = table_column(table, field);
    index_vector indexes = {0};
    VECTOR_RESERVE(indexes, column_rows(column));
    for (size_t i = 0; i < column_rows(column); i++)
        VECTOR_PUSH(indexes, cell_index(column_take(column)));
    return indexes;
}

bool index_check(int64_t index, size_t count, const char *from, size_t row, struct error *error) {
    if (index == INDEX_NONE || index == INDEX_BAD)
        return error_set(error, "%s[%zu] is not the number of a row", from, row);
    return (uint64_t)index < count ||
           error_set(error, "%s[%zu] is %" PRId64 ", but what it refers to has %zu row%s", from,
                     row, index, count, count == 1 ? "" : "s");
}

bool table_check(const struct table *table, struct error *error) {
    for (size_t i = 0; i < table->columns.count; i++)
        if (!spool_check(&table->columns.items[i].cells, error))
            return false;
    return true;
}

void table_release(struct table *table) {
    for (size_t i = 0; i < table->columns.count; i++)
        spool_release(&table->columns.items[i].cells);
    VECTOR_RELEASE(table->columns);
    table->weight_type = WEIGHT_SAMPLES;
}
