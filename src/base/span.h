/* A borrowed run of bytes, not terminated. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *data;
    size_t length;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})
/* The two arguments of "%.*s", cut to a length that suits a message. */
#define SPAN_QUOTE(span) (int)((span).length < 80 ? (span).length : 80), (span).data
#define SPAN_NOT_FOUND SIZE_MAX

static inline struct span span_of(const char *text) {
    return (struct span){text, strlen(text)};
}

/* The first `length` bytes, or all if there are fewer. */
static inline struct span span_head(struct span span, size_t length) {
    return (struct span){span.data, length < span.length ? length : span.length};
}

/* What follows the first `start` bytes. */
static inline struct span span_from(struct span span, size_t start) {
    start = start < span.length ? start : span.length;
    /* A zeroed span has a null pointer, to which not even 0 may be added. */
    return (struct span){start ? span.data + start : span.data, span.length - start};
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline struct span span_trim(struct span span) {
    while (span.length && is_blank(span.data[span.length - 1]))
        span.length--;
    while (span.length && is_blank(span.data[0]))
        span = span_from(span, 1);
    return span;
}

static inline bool span_equals(struct span a, struct span b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_is(struct span span, const char *text) {
    return span_equals(span, span_of(text));
}

bool span_is_in_any_case(struct span span, const char *text);

static inline bool span_starts_with(struct span span, const char *prefix) {
    /* In this form a literal prefix compiles to a compare or two. */
    return span.length >= strlen(prefix) &&
           (!*prefix || memcmp(span.data, prefix, strlen(prefix)) == 0);
}

static inline bool span_ends_with(struct span span, const char *suffix) {
    return span.length >= strlen(suffix) &&
           span_starts_with(span_from(span, span.length - strlen(suffix)), suffix);
}

/* Bytewise order. */
int span_compare(struct span a, struct span b);

/* Offsets, or SPAN_NOT_FOUND. */
size_t span_find(struct span span, char byte);
size_t span_find_last(struct span span, char byte);
size_t span_find_text(struct span span, const char *text);

/* Each takes something off the front of `*rest`. */
static inline bool span_take_prefix(struct span *rest, const char *prefix) {
    if (!span_starts_with(*rest, prefix))
        return false;
    *rest = span_from(*rest, strlen(prefix));
    return true;
}

/* Up to the next `separator`, which is dropped; everything if there is none. */
struct span span_take_until(struct span *rest, char separator);
/* The next run of bytes between blanks. */
struct span span_take_word(struct span *rest);
/* One or more digits of base 10 or 16; false, taking nothing, if none or too many. */
bool span_take_unsigned(struct span *rest, unsigned base, uint64_t *value);

/* What follows the last '/'. */
struct span span_basename(struct span path);

/* A terminated copy, which the caller frees. */
char *span_copy(struct span span);
