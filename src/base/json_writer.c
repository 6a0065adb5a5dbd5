#include "base/json_writer.h"

#include "base/text.h"

#include <math.h>

/* Objects nested this deep or less start a line, which gives reports one row to a line. */
enum { DEEPEST_OWN_LINE = 2 };

static void write_string(FILE *out, struct span text) {
    putc_unlocked('"', out);
    while (text.length) {
        const char *start = text.data;
        const uint32_t character = text_take_character(&text);
        if (character == '"' || character == '\\')
            putc_unlocked('\\', out);
        if (text_is_safe(character))
            fwrite_unlocked(start, 1, (size_t)(text.data - start), out);
        else
            fprintf(out, "\\u%04x", character == TEXT_INVALID ? 0xfffd : character);
    }
    putc_unlocked('"', out);
}

static void begin_value(struct json_writer *json, const char *key, bool own_line) {
    if (json->needs_comma)
        fputs(own_line ? "," : ", ", json->out);
    if (own_line)
        fputs("\n  ", json->out);
    if (key) {
        write_string(json->out, span_of(key));
        fputs(": ", json->out);
    }
    json->needs_comma = true;
}

static void write_literal(struct json_writer *json, const char *key, const char *literal) {
    begin_value(json, key, false);
    fputs(literal, json->out);
}

static void open_container(struct json_writer *json, const char *key, char bracket) {
    begin_value(json, key, !key && json->depth > 0 && json->depth <= DEEPEST_OWN_LINE);
    putc(bracket, json->out);
    json->depth++;
    json->needs_comma = false;
}

static void close_container(struct json_writer *json, char bracket) {
    putc(bracket, json->out);
    json->needs_comma = --json->depth > 0;
    if (!json->depth)
        putc('\n', json->out);
}

void json_open_object(struct json_writer *json, const char *key) {
    open_container(json, key, '{');
}

void json_close_object(struct json_writer *json) {
    close_container(json, '}');
}

void json_open_array(struct json_writer *json, const char *key) {
    open_container(json, key, '[');
}

void json_close_array(struct json_writer *json) {
    close_container(json, ']');
}

void json_write_span(struct json_writer *json, const char *key, struct span text) {
    begin_value(json, key, false);
    write_string(json->out, text);
}

void json_write_text(struct json_writer *json, const char *key, const char *text) {
    if (text)
        json_write_span(json, key, span_of(text));
    else
        write_literal(json, key, "null");
}

void json_write_integer(struct json_writer *json, const char *key, int64_t value) {
    json_write_decimal(json, key, (struct decimal){value, 0});
}

void json_write_decimal(struct json_writer *json, const char *key, struct decimal value) {
    write_literal(json, key, decimal_format(value).text);
}

void json_write_double(struct json_writer *json, const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    write_literal(json, key, isfinite(value) ? text : "null");
}

void json_write_bool(struct json_writer *json, const char *key, bool value) {
    write_literal(json, key, value ? "true" : "false");
}
