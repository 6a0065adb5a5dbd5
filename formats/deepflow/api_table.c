#include "formats/deepflow/api_table.h"

/* Go writes an empty list as null. */
static bool enter_list(struct json_reader *json) {
    return !json_take_null(json) && json_enter(json, JSON_ARRAY);
}

void api_read_strings(struct json_reader *json, struct builder *builder, id_vector *strings) {
    strings->count = 0;
    if (!enter_list(json))
        return;
    for (struct span text; json_next_item(json) && json_expect(json, JSON_STRING, &text);)
        VECTOR_PUSH(*strings, builder_add_string(builder, text));
}

static void read_row(struct api_table *table, struct json_reader *json, struct builder *builder) {
    const size_t cells_before = table->cells.count;
    for (json_enter(json, JSON_ARRAY); json_next_item(json);) {
        struct api_cell cell = {.is_text = json_peek(json) == JSON_STRING};
        if (cell.is_text)
            cell.value = builder_add_string(builder, json_next(json).text);
        else
            json_read_integer(json, &cell.value);
        VECTOR_PUSH(table->cells, cell);
    }
    if ((table->cells.count - cells_before) * table->row_count++ != cells_before)
        json_fail(json, "this row differs in length from those before it");
}

void api_table_read_member(struct api_table *table, struct json_reader *json, struct span key,
                           struct builder *builder) {
    if (span_is(key, "columns"))
        api_read_strings(json, builder, &table->columns);
    else if (!span_is(key, "values"))
        json_skip(json);
    else if (enter_list(json))
        while (json_next_item(json))
            read_row(table, json, builder);
}

bool api_table_find(const struct api_table *table, const struct profile *profile, const char *name,
                    bool is_text, size_t *column, struct error *error) {
    const size_t width = table->columns.count;
    for (*column = 0; *column < width; ++*column)
        if (span_is(profile_string(profile, table->columns.items[*column]), name))
            break;
    if (*column == width)
        return error_set(error, "the column %s is missing", name);
    if (table->cells.count != table->row_count * width)
        return error_set(error, "the rows do not have one value for each of the %zu columns",
                         width);
    for (size_t row = 0; row < table->row_count; row++)
        if (table->cells.items[row * width + *column].is_text != is_text)
            return error_set(error, "the %s of node %zu is not a %s", name, row,
                             is_text ? "string" : "number");
    return true;
}

void api_table_release(struct api_table *table) {
    VECTOR_RELEASE(table->columns);
    VECTOR_RELEASE(table->cells);
}
