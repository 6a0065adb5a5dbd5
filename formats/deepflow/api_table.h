/* The {"columns": [...], "values": [[...]]} of DeepFlow's querier. */
#pragma once

#include "formats/common/json/reader.h"
#include "model/builder.h"

struct api_cell {
    int64_t value; /* a number, or a string of the profile */
    bool is_text;
};

/* A zeroed one is empty. */
struct api_table {
    id_vector columns;
    VECTOR(struct api_cell) cells;
    size_t row_count;
};

/* Takes an array of strings, or null, as strings of the profile. */
void api_read_strings(struct json_reader *json, struct builder *builder, id_vector *strings);
/* Takes the value of the member `key`, which is skipped unless it is part of a table. */
void api_table_read_member(struct api_table *table, struct json_reader *json, struct span key,
                           struct builder *builder);

/* Finds a column and checks that every row has a cell of the wanted sort there. */
bool api_table_find(const struct api_table *table, const struct profile *profile, const char *name,
                    bool is_text, size_t *column, struct error *error);

static inline int64_t api_table_cell(const struct api_table *table, size_t row, size_t column) {
    return table->cells.items[row * table->columns.count + column].value;
}

void api_table_release(struct api_table *table);
