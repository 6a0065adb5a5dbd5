/* yajl pushes; so it is fed a slice at a time, and the tokens of one slice wait in a queue. */
#include "formats/common/json/reader.h"

#include "base/decimal.h"
#include "formats/common/json/libyajl.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>

enum { SLICE_BYTES = 8 << 10 };

struct queued_token {
    const char *text; /* in the slice; NULL if it is next in `copies` */
    uint32_t length;
    uint32_t end; /* in the slice */
    enum json_kind kind;
};

struct json_reader {
    yajl_handle parser;
    struct error *error;
    struct input *input;
    bool owns_input;

    struct span slice; /* the start of the input's unread bytes */
    VECTOR(struct queued_token) queue;
    size_t taken;
    struct buffer copies; /* text that was unescaped, or began in an earlier slice */
    size_t copies_taken;
    size_t depth;         /* at the end of the queue */
    size_t pending_bytes; /* fed since the last whole token */

    size_t position; /* in the slice */
    size_t counted;  /* bytes of the slice whose line ends are in `line` */
    uint64_t line;
    char *fault; /* what is wrong with the text after the queue */
    size_t fault_position;
    bool is_drained, is_cut_short, failed;
};

static int enqueue(struct json_reader *json, enum json_kind kind, const char *text, size_t length) {
    if (length && (uintptr_t)text - (uintptr_t)json->slice.data >= json->slice.length) {
        buffer_add(&json->copies, (struct span){text, length});
        text = NULL;
    }
    const size_t end = json->is_drained ? 0 : libyajl()->yajl_get_bytes_consumed(json->parser);
    VECTOR_PUSH(json->queue,
                (struct queued_token){length ? text : "", (uint32_t)length, (uint32_t)end, kind});
    return true;
}

static int on_null(void *json) {
    return enqueue(json, JSON_NULL, NULL, 0);
}

static int on_boolean(void *json, int value) {
    return enqueue(json, value ? JSON_TRUE : JSON_FALSE, NULL, 0);
}

static int on_number(void *json, const char *text, size_t length) {
    return enqueue(json, JSON_NUMBER, text, length);
}

static int on_string(void *json, const unsigned char *text, size_t length) {
    return enqueue(json, JSON_STRING, (const char *)text, length);
}

static int on_key(void *json, const unsigned char *text, size_t length) {
    return enqueue(json, JSON_KEY, (const char *)text, length);
}

static int open_level(struct json_reader *json, enum json_kind kind) {
    return ++json->depth <= JSON_MAX_NESTING && enqueue(json, kind, NULL, 0);
}

static int on_object(void *json) {
    return open_level(json, JSON_OBJECT);
}

static int on_array(void *json) {
    return open_level(json, JSON_ARRAY);
}

static int on_close(void *context) {
    struct json_reader *json = context;
    json->depth--;
    return enqueue(json, JSON_CLOSE, NULL, 0);
}

/* yajl grows its stack of open values by a fixed step, which would make deep nesting quadratic. */
static void *parser_reallocate(void *context, void *memory, size_t size) {
    (void)context;
    return memory && size <= malloc_usable_size(memory) ? memory
                                                        : reallocate(memory, size + size / 2, 1);
}

static void *parser_allocate(void *context, size_t size) {
    return parser_reallocate(context, NULL, size);
}

static void parser_free(void *context, void *memory) {
    (void)context;
    free(memory);
}

struct json_reader *json_reader_new(struct input *input, struct error *error) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    yajl_alloc_funcs allocator = {
        .malloc = parser_allocate, .realloc = parser_reallocate, .free = parser_free};
    struct json_reader *json = allocate(1, sizeof *json);
    *json = (struct json_reader){.parser = libyajl()->yajl_alloc(&callbacks, &allocator, json),
                                 .error = error,
                                 .input = input,
                                 .slice = SPAN(""),
                                 .line = input->line_number + 1};
    libyajl()->yajl_config(json->parser, yajl_dont_validate_strings, 1);
    libyajl()->yajl_config(json->parser, yajl_allow_multiple_values, 1);
    return json;
}

struct json_reader *json_reader_of_span(struct span text, struct error *error) {
    struct input *input = input_new(memory_stream_new(SPAN("")));
    input->unread = text.length ? text : SPAN("");
    input->ended = true;
    if (span_starts_with(text, "\xef\xbb\xbf"))
        input_consume(input, 3);
    struct json_reader *json = json_reader_new(input, error);
    json->owns_input = true;
    return json;
}

void json_reader_free(struct json_reader *json) {
    if (!json)
        return;
    libyajl()->yajl_free(json->parser);
    if (json->owns_input)
        input_free(json->input);
    VECTOR_RELEASE(json->queue);
    buffer_release(&json->copies);
    free(json->fault);
    free(json);
}

uint64_t json_line(struct json_reader *json) {
    while (json->counted < json->position) {
        const char *line_end =
            memchr(json->slice.data + json->counted, '\n', json->position - json->counted);
        json->counted = line_end ? (size_t)(line_end - json->slice.data) + 1 : json->position;
        json->line += line_end != NULL;
    }
    return json->line;
}

bool json_fail(struct json_reader *json, const char *format, ...) {
    if (json->failed)
        return false;
    json->failed = true;
    struct error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    return error_set(json->error, "line %" PRIu64 ", byte %" PRIu64 ": %s", json_line(json),
                     json->input->offset + json->position, cause.text);
}

/* yajl writes "lexical error: invalid char in json text.\n". */
static char *describe_syntax_error(yajl_handle parser) {
    unsigned char *message = libyajl()->yajl_get_error(parser, 0, NULL, 0);
    struct span cause = span_of((const char *)message);
    span_take_until(&cause, ':');
    cause = span_trim(span_take_until(&cause, '\n'));
    cause.length -= span_ends_with(cause, ".");
    char *description = string_format("bad JSON: %.*s", (int)cause.length, cause.data);
    libyajl()->yajl_free_error(parser, message);
    return description;
}

static void parse_slice(struct json_reader *json) {
    const yajl_status status = libyajl()->yajl_parse(
        json->parser, (const unsigned char *)json->slice.data, json->slice.length);
    json->pending_bytes = json->queue.count ? json->slice.length - VECTOR_LAST(json->queue).end
                                            : json->pending_bytes + json->slice.length;
    json->fault_position =
        MIN(libyajl()->yajl_get_bytes_consumed(json->parser), json->slice.length);
    if (status == yajl_status_client_canceled)
        json->fault =
            string_format("JSON is nested deeper than the limit of %d levels", JSON_MAX_NESTING);
    else if (status != yajl_status_ok)
        json->fault = describe_syntax_error(json->parser);
    else if (json->pending_bytes > LIMIT_RECORD_BYTES)
        json->fault = string_format("a JSON value is longer than the limit of %d MiB",
                                    LIMIT_RECORD_BYTES >> 20);
}

/* A line end completes a last number, and is an error inside any other token. */
static void parse_end(struct json_reader *json) {
    json->is_drained = true;
    if (libyajl()->yajl_parse(json->parser, (const unsigned char *)"\n", 1) == yajl_status_ok &&
        !json->depth)
        return;
    json->queue.count = 0; /* a number that touches the end may have lost digits */
    json->is_cut_short = true;
    json->fault_position = 0;
    json->fault = string_copy("the JSON ends inside a value; it may have been cut short");
}

static void next_slice(struct json_reader *json) {
    json->position = json->slice.length;
    json_line(json);
    input_consume(json->input, json->slice.length);
    json->position = json->counted = json->taken = json->copies_taken = json->queue.count = 0;
    buffer_clear(&json->copies);
    /* yajl scans an unfinished token anew with each slice, so slices grow along with it. */
    const size_t wanted = MIN(MAX(SLICE_BYTES, json->pending_bytes), LIMIT_RECORD_BYTES / 8);
    input_need(json->input, wanted > SLICE_BYTES ? wanted : 1);
    json->slice = span_head(json->input->unread, wanted);
    if (json->slice.length)
        parse_slice(json);
    else
        parse_end(json);
}

static enum json_kind refill(struct json_reader *json) {
    while (json->taken == json->queue.count) {
        if (json->fault) {
            json->position = MAX(json->position, json->fault_position);
            json_fail(json, "%s", json->fault);
            return JSON_FAILED;
        }
        if (json->is_drained)
            return JSON_END;
        next_slice(json);
    }
    return json->queue.items[json->taken].kind;
}

enum json_kind json_peek(struct json_reader *json) {
    if (json->failed)
        return JSON_FAILED;
    return json->taken < json->queue.count ? json->queue.items[json->taken].kind : refill(json);
}

struct json_token json_next(struct json_reader *json) {
    const enum json_kind kind = json_peek(json);
    if (kind == JSON_END || kind == JSON_FAILED)
        return (struct json_token){kind, SPAN("")};
    const struct queued_token *token = &json->queue.items[json->taken++];
    struct span text = {token->text, token->length};
    json->position = token->end;
    if (!text.data) {
        text.data = json->copies.data + json->copies_taken;
        json->copies_taken += text.length;
    }
    return (struct json_token){kind, text};
}

bool json_skip(struct json_reader *json) {
    size_t depth = 0;
    do {
        const enum json_kind kind = json_next(json).kind;
        if (kind > JSON_OBJECT && (!depth || kind == JSON_FAILED))
            return json_fail(json, "expected a value, not %s", json_kind_name(kind));
        depth += kind == JSON_ARRAY || kind == JSON_OBJECT;
        depth -= kind == JSON_CLOSE;
    } while (depth);
    return true;
}

bool json_expect(struct json_reader *json, enum json_kind kind, struct span *text) {
    const struct json_token token = json_next(json);
    if (text)
        *text = token.text;
    return token.kind == kind ||
           json_fail(json, "expected %s, not %s", json_kind_name(kind), json_kind_name(token.kind));
}

bool json_enter(struct json_reader *json, enum json_kind kind) {
    return json_expect(json, kind, NULL);
}

bool json_next_item(struct json_reader *json) {
    if (json_peek(json) <= JSON_OBJECT)
        return true;
    json_expect(json, JSON_CLOSE, NULL);
    return false;
}

bool json_next_member(struct json_reader *json, struct span *key) {
    if (json_peek(json) != JSON_CLOSE)
        return json_expect(json, JSON_KEY, key);
    json_next(json);
    return false;
}

bool json_take_null(struct json_reader *json) {
    return json_peek(json) == JSON_NULL && json_expect(json, JSON_NULL, NULL);
}

bool json_read_integer(struct json_reader *json, int64_t *value) {
    struct span text;
    if (!json_expect(json, JSON_NUMBER, &text))
        return false;
    struct span rest = text;
    uint64_t plain = 0;
    if (text.length < 19 && span_take_unsigned(&rest, 10, &plain) && !rest.length) {
        *value = (int64_t)plain;
        return true;
    }
    struct decimal number;
    if (decimal_parse(text, &number) != DECIMAL_EXACT || number.places)
        return json_fail(json, "expected a whole number that fits 64 bits, not %.*s",
                         SPAN_QUOTE(text));
    *value = number.digits;
    return true;
}

bool json_ok(const struct json_reader *json) {
    return !json->failed;
}

bool json_was_cut_short(const struct json_reader *json) {
    return json->failed && json->is_cut_short;
}

bool json_ended_after_comma(struct json_reader *json) {
    if (!json->failed || !json->fault || json->taken < json->queue.count || !json->fault_position ||
        json->slice.data[json->fault_position - 1] != ']' ||
        input_need(json->input, json->fault_position + SLICE_BYTES))
        return false;
    const struct span rest = span_from(json->input->unread, json->fault_position);
    for (size_t i = 0; i < rest.length; i++)
        if (!is_blank(rest.data[i]) && rest.data[i] != '\n' && rest.data[i] != '}')
            return false;
    return true;
}

const char *json_kind_name(enum json_kind kind) {
    static const char *const names[] = {
        [JSON_NULL] = "null",
        [JSON_FALSE] = "false",
        [JSON_TRUE] = "true",
        [JSON_NUMBER] = "a number",
        [JSON_STRING] = "a string",
        [JSON_ARRAY] = "an array",
        [JSON_OBJECT] = "an object",
        [JSON_KEY] = "a member's name",
        [JSON_CLOSE] = "a closing bracket",
        [JSON_END] = "the end of the input",
        [JSON_FAILED] = "bad JSON",
    };
    return names[kind];
}
