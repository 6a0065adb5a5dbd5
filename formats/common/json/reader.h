/* Pulls JSON from an input or a span a token at a time, in memory that does not follow its size.
 *
 * Numbers stay text, strings may be any bytes, and top-level values may follow one another. The
 * first failure sticks: it is written to the error as "line L, byte B: cause", and from then on
 * every token is JSON_FAILED and every call false. So loops need no checks of their own:
 *
 *     json_enter(json, JSON_OBJECT);
 *     for (struct span key; json_next_member(json, &key);)
 *         if (span_is(key, "id")) json_read_integer(json, &id); else json_skip(json);
 *     return json_ok(json);
 *
 * Text stays valid until the next call that takes or peeks at a token. */
#pragma once

#include "formats/io/input.h"
#include "model/limits.h"

/* Nested V8 profiles take two levels for each frame. */
enum { JSON_MAX_NESTING = 4 * LIMIT_STACK_DEPTH };

enum json_kind {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_KEY,
    JSON_CLOSE, /* of an array or an object */
    JSON_END,   /* of the input, between top-level values */
    JSON_FAILED,
};

struct json_token {
    enum json_kind kind;
    struct span text; /* of a number, string or key; else empty */
};

struct json_reader;

/* Both borrow their arguments. Nothing else may read `input` meanwhile. */
struct json_reader *json_reader_new(struct input *input, struct error *error);
struct json_reader *json_reader_of_span(struct span text, struct error *error);
void json_reader_free(struct json_reader *json);

struct json_token json_next(struct json_reader *json);
enum json_kind json_peek(struct json_reader *json);
/* Takes one whole value. */
bool json_skip(struct json_reader *json);

/* Takes a token that must be of this kind. `text` may be NULL. */
bool json_expect(struct json_reader *json, enum json_kind kind, struct span *text);
/* Takes the start of an array or object. */
bool json_enter(struct json_reader *json, enum json_kind kind);
/* Whether another value follows, for the caller to take. If not, the array or object is left. */
bool json_next_item(struct json_reader *json);
bool json_next_member(struct json_reader *json, struct span *key);
/* Takes the next token only if it is null. */
bool json_take_null(struct json_reader *json);
/* Any spelling of a whole number that fits, such as 12, 12.0 or 1e3. */
bool json_read_integer(struct json_reader *json, int64_t *value);

bool json_ok(const struct json_reader *json);
/* Whether it failed only because the input ended inside a value. */
bool json_was_cut_short(const struct json_reader *json);
/* Whether it failed at a closing bracket that follows a comma, with only more such brackets and
 * blanks after it. Asking may read on. */
bool json_ended_after_comma(struct json_reader *json);
/* The line, from 1, of the token last taken. */
uint64_t json_line(struct json_reader *json);
/* Fails at the token last taken, and is false. The arguments may include the error's own text. */
__attribute__((format(printf, 2, 3))) bool json_fail(struct json_reader *json, const char *format,
                                                     ...);

/* "a number", "an object"... */
const char *json_kind_name(enum json_kind kind);
