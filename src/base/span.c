#include "base/span.h"

#include "base/memory.h"

#include <strings.h>

static size_t offset_of(struct span span, const char *found) {
    return found ? (size_t)(found - span.data) : SPAN_NOT_FOUND;
}

int span_compare(struct span a, struct span b) {
    const size_t shared = MIN(a.length, b.length);
    const int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : COMPARE(a.length, b.length);
}

size_t span_find(struct span span, char byte) {
    return offset_of(span, span.length ? memchr(span.data, byte, span.length) : NULL);
}

size_t span_find_last(struct span span, char byte) {
    return offset_of(span, span.length ? memrchr(span.data, byte, span.length) : NULL);
}

size_t span_find_text(struct span span, const char *text) {
    return offset_of(span, span.length ? memmem(span.data, span.length, text, strlen(text)) : NULL);
}

struct span span_take_until(struct span *rest, char separator) {
    const struct span taken = span_head(*rest, span_find(*rest, separator));
    *rest = span_from(*rest, taken.length + 1);
    return taken;
}

struct span span_take_word(struct span *rest) {
    size_t start = 0;
    while (start < rest->length && is_blank(rest->data[start]))
        start++;
    size_t end = start;
    while (end < rest->length && !is_blank(rest->data[end]))
        end++;
    const struct span word = {rest->data + start, end - start};
    *rest = span_from(*rest, end);
    return word;
}

static unsigned digit_value(char c) {
    if (is_digit(c))
        return (unsigned)(c - '0');
    return is_letter(c) ? (unsigned)((c | ' ') - 'a') + 10 : UINT8_MAX;
}

bool span_take_unsigned(struct span *rest, unsigned base, uint64_t *value) {
    uint64_t sum = 0;
    size_t used = 0;
    for (; used < rest->length && digit_value(rest->data[used]) < base; used++)
        if (__builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit_value(rest->data[used]), &sum))
            return false;
    if (!used)
        return false;
    *value = sum;
    *rest = span_from(*rest, used);
    return true;
}

struct span span_basename(struct span path) {
    const size_t slash = span_find_last(path, '/');
    return slash == SPAN_NOT_FOUND ? path : span_from(path, slash + 1);
}

char *span_copy(struct span span) {
    char *copy = allocate(span.length + 1, 1);
    if (span.length)
        memcpy(copy, span.data, span.length);
    copy[span.length] = '\0';
    return copy;
}

bool span_is_in_any_case(struct span span, const char *text) {
    return span.length == strlen(text) && strncasecmp(span.data, text, span.length) == 0;
}
