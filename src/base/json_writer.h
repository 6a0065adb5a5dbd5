/* Writes JSON that is valid and safe for a terminal whatever bytes its strings hold.
 * `key` names a member of an object; pass NULL in an array and for the outermost value. */
#pragma once

#include "base/buffer.h"
#include "base/decimal.h"

#include <stdio.h>

/* Start with {.out = file}. */
struct json_writer {
    FILE *out;
    unsigned depth;
    bool needs_comma;
};

void json_open_object(struct json_writer *json, const char *key);
void json_close_object(struct json_writer *json);
void json_open_array(struct json_writer *json, const char *key);
void json_close_array(struct json_writer *json);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_write_span(struct json_writer *json, const char *key, struct span text);
/* NULL writes null. */
void json_write_text(struct json_writer *json, const char *key, const char *text);
void json_write_integer(struct json_writer *json, const char *key, int64_t value);
void json_write_decimal(struct json_writer *json, const char *key, struct decimal value);
/* Infinities and NaN write null. */
void json_write_double(struct json_writer *json, const char *key, double value);
void json_write_bool(struct json_writer *json, const char *key, bool value);
