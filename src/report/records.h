/* Rows with fixed keys, as TSV or as an array of JSON objects. Give one value per key, in order;
 * a row ends with its last key. */
#pragma once

#include "base/json_writer.h"

struct records {
    FILE *out;
    struct json_writer *json; /* NULL for TSV */
    const char *const *keys;
    size_t key_count, at;
    struct buffer cell;
};

/* With `json`, the rows become its member `array_key`; without, a TSV header is written. */
struct records records_begin(FILE *out, struct json_writer *json, const char *array_key,
                             const char *const *keys, size_t key_count);
void records_end(struct records *records);

/* In TSV, backslashes and controls are escaped, and text that a spreadsheet would take for a
 * formula, or that starts with a quote, gets a ' before it. */
void records_text(struct records *records, struct span text);
void records_decimal(struct records *records, struct decimal value);
void records_integer(struct records *records, int64_t value);
/* Infinities and NaN are null. */
void records_double(struct records *records, double value);
void records_bool(struct records *records, bool value);
/* An empty cell in TSV. */
void records_null(struct records *records);
