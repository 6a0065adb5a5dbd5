#include "report/records.h"

#include "base/text.h"

#include <math.h>

struct records records_begin(FILE *out, struct json_writer *json, const char *array_key,
                             const char *const *keys, size_t key_count) {
    if (json)
        json_open_array(json, array_key);
    for (size_t i = 0; !json && i < key_count; i++)
        fprintf(out, "%s%c", keys[i], i + 1 < key_count ? '\t' : '\n');
    return (struct records){.out = out, .json = json, .keys = keys, .key_count = key_count};
}

void records_end(struct records *records) {
    if (records->json)
        json_close_array(records->json);
    buffer_release(&records->cell);
}

/* Returns the key of the cell. */
static const char *begin_cell(const struct records *records) {
    if (records->json && !records->at)
        json_open_object(records->json, NULL);
    return records->keys[records->at];
}

/* `tsv` is the cell's text if this is not JSON. */
static void end_cell(struct records *records, const char *tsv) {
    records->at = (records->at + 1) % records->key_count;
    if (!records->json)
        fprintf(records->out, "%s%c", tsv, records->at ? '\t' : '\n');
    else if (!records->at)
        json_close_object(records->json);
}

/* An operator's bare name, such as Julia's "+", can refer to nothing and is left alone. */
static bool needs_guard(struct span text) {
    text = span_trim(text);
    if (!text.length || !text.data[0] || !strchr("=+-@'\"", text.data[0]))
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (!text.data[i] || !strchr("=+-", text.data[i]))
            return true;
    return false;
}

static void escape_cell(struct buffer *cell, struct span text) {
    buffer_clear(cell);
    if (needs_guard(text))
        buffer_add_byte(cell, '\'');
    for (size_t slash = 0; (slash = span_find(text, '\\')) != SPAN_NOT_FOUND;
         text = span_from(text, slash + 1)) {
        text_add_safe(cell, span_head(text, slash));
        buffer_add_text(cell, "\\\\");
    }
    text_add_safe(cell, text);
}

void records_text(struct records *records, struct span text) {
    const char *key = begin_cell(records);
    if (records->json)
        json_write_span(records->json, key, text);
    else
        escape_cell(&records->cell, text);
    end_cell(records, buffer_text(&records->cell));
}

void records_decimal(struct records *records, struct decimal value) {
    const char *key = begin_cell(records);
    if (records->json)
        json_write_decimal(records->json, key, value);
    end_cell(records, decimal_format(value).text);
}

void records_integer(struct records *records, int64_t value) {
    records_decimal(records, (struct decimal){value, 0});
}

void records_double(struct records *records, double value) {
    char text[32] = "";
    const char *key = begin_cell(records);
    if (records->json)
        json_write_double(records->json, key, value);
    else if (isfinite(value))
        snprintf(text, sizeof text, "%.15g", value);
    end_cell(records, text);
}

void records_bool(struct records *records, bool value) {
    const char *key = begin_cell(records);
    if (records->json)
        json_write_bool(records->json, key, value);
    end_cell(records, value ? "true" : "false");
}

void records_null(struct records *records) {
    records_double(records, NAN);
}
