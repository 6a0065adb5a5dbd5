#include "formats/common/table/cell.h"

#include "base/memory.h"
#include "base/timestamp.h"

#include <inttypes.h>
#include <stdio.h>

/* The byte that a backslash and `letter` stand for, or -1. */
static int escaped_byte(char letter) {
    switch (letter) {
    case '0':
        return '\0';
    case 'b':
        return '\b';
    case 't':
        return '\t';
    case 'n':
        return '\n';
    case 'f':
        return '\f';
    case 'r':
        return '\r';
    case '\'':
    case '\\':
        return letter;
    default:
        return -1;
    }
}

/* Copies `text` to `out`, which may be the same place, undoing the escapes that `mark` starts. */
static size_t unescape(struct span text, char mark, char *out) {
    size_t length = 0;
    while (text.length) {
        const char *next = memchr(text.data, mark, text.length);
        const size_t run = next ? (size_t)(next - text.data) + 1 : text.length;
        memmove(out + length, text.data, run);
        length += run;
        text = span_from(text, run);
        if (!text.length)
            break;
        const int byte = mark == '\\'           ? escaped_byte(text.data[0])
                         : text.data[0] == mark ? mark
                                                : -1;
        if (byte >= 0) {
            out[length - 1] = (char)byte;
            text = span_from(text, 1);
        }
    }
    return length;
}

struct span cell_text(struct cell cell, struct buffer *storage) {
    struct span text = cell.raw;
    if (!cell.escapes)
        return text;
    if (span_is(text, "\\N"))
        return SPAN("");
    buffer_clear(storage);
    char *out = buffer_reserve(storage, text.length);
    if (cell.escapes & CELL_DOUBLED_QUOTES)
        text = (struct span){out, unescape(text, '"', out)};
    if (cell.escapes & CELL_BACKSLASHES)
        text = (struct span){out, unescape(text, '\\', out)};
    buffer_set_length(storage, text.length);
    return text;
}

struct span cell_array(struct cell cell, struct buffer *storage) {
    /* In TSV only the elements are escaped, not the array again. */
    cell.escapes &= CELL_DOUBLED_QUOTES;
    struct span text = span_trim(cell_text(cell, storage));
    if (span_ends_with(text, "]") && span_take_prefix(&text, "["))
        text.length--;
    return span_trim(text);
}

bool cell_take_element(struct span *rest, struct cell *element) {
    if (!span_starts_with(*rest, "'") && !span_starts_with(*rest, "\""))
        return false;
    size_t end = 1;
    while (end < rest->length && rest->data[end] != rest->data[0])
        end += rest->data[end] == '\\' ? 2 : 1;
    if (end >= rest->length)
        return false;
    *element = (struct cell){{rest->data + 1, end - 1}, CELL_BACKSLASHES};
    *rest = span_trim(span_from(*rest, end + 1));
    span_take_prefix(rest, ",");
    *rest = span_trim(*rest);
    return true;
}

void cell_add_element(struct buffer *array, struct span text) {
    buffer_add_byte(array, '\'');
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\'' || text.data[i] == '\\')
            buffer_add_byte(array, '\\');
        buffer_add_byte(array, text.data[i]);
    }
    buffer_add_text(array, "',");
}

/* Takes `separator` and exactly three digits for as long as they follow. */
static void take_thousands(struct span *rest, const char *separator, struct buffer *digits) {
    for (struct span next = *rest; span_take_prefix(&next, separator); *rest = next) {
        const struct span group = next;
        uint64_t ignored = 0;
        if (!span_take_unsigned(&next, 10, &ignored) || group.length - next.length != 3)
            return;
        buffer_add(digits, span_head(group, 3));
    }
}

/* The number without separators of thousands, and with a point for a decimal comma. */
static void respell_number(struct span text, struct buffer *digits) {
    static const char *const separators[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    const size_t sign = span_starts_with(text, "-");
    size_t lead = sign;
    while (lead < text.length && is_digit(text.data[lead]))
        lead++;
    buffer_add(digits, span_head(text, lead));
    struct span rest = span_from(text, lead);
    const bool may_group = lead > sign && lead - sign <= 3 && text.data[sign] != '0' &&
                           span_find(text, 'E') == SPAN_NOT_FOUND &&
                           span_find(text, 'e') == SPAN_NOT_FOUND;
    for (size_t i = 0; may_group && digits->length == lead && i < COUNT_OF(separators); i++)
        take_thousands(&rest, separators[i], digits);
    if (span_take_prefix(&rest, ","))
        buffer_add_byte(digits, '.');
    buffer_add(digits, rest);
}

bool cell_parse_integer(struct span text, int64_t *value, bool *is_rounded, struct error *error) {
    text = span_trim(text);
    struct span rest = text;
    uint64_t plain = 0;
    if (span_take_unsigned(&rest, 10, &plain) && !rest.length && plain <= INT64_MAX) {
        *value = (int64_t)plain;
        return true;
    }
    if (plain && plain < 1000 && span_is(rest, ".000"))
        return error_set(error,
                         "the value %.*s may mean %" PRIu64 " or %" PRIu64
                         "000; save it without separators",
                         SPAN_QUOTE(text), plain, plain);
    struct buffer digits = {0};
    struct decimal number = {0};
    respell_number(text, &digits);
    const enum decimal_status status = decimal_parse(buffer_span(&digits), &number);
    const bool has_exponent = strpbrk(buffer_text(&digits), "eE") != NULL;
    buffer_release(&digits);
    if (status == DECIMAL_TOO_LARGE)
        return error_set(error, "overflow: the value %.*s does not fit 64 bits", SPAN_QUOTE(text));
    if (status != DECIMAL_EXACT || number.places)
        return error_set(error, "the value \"%.*s\" is not a whole number", SPAN_QUOTE(text));
    *is_rounded = has_exponent;
    *value = number.digits;
    return true;
}

/* Seconds, or the milli-, micro- or nanoseconds that its size suggests. Numbers too small for
 * any year that DeepFlow has seen are likelier a spreadsheet's count of days. */
static bool parse_unix_time(struct decimal number, int64_t *time_ns) {
    const int64_t whole = number.digits / power_of_ten(number.places);
    unsigned exponent = 9;
    for (int64_t most = INT64_C(9000000000); exponent && whole > most; exponent -= 3)
        most *= 1000;
    return whole >= 1000000 && number.places <= exponent &&
           !__builtin_mul_overflow(number.digits, power_of_ten(exponent - number.places), time_ns);
}

/* Spreadsheets write 2024/1/2 3:04. */
static bool parse_loose_time(struct span text, int64_t *time_ns) {
    uint64_t fields[4] = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (i && (!text.length || !strchr(i < 3 ? "-/." : " T", text.data[0])))
            return false;
        text = span_from(text, i > 0);
        if (!span_take_unsigned(&text, 10, &fields[i]) || fields[i] > 9999)
            return false;
    }
    char iso[128];
    snprintf(iso, sizeof iso, "%04d-%02d-%02dT%02d%.*s", (int)fields[0], (int)fields[1],
             (int)fields[2], (int)fields[3], SPAN_QUOTE(text));
    return timestamp_parse(span_of(iso), time_ns);
}

bool cell_parse_time(struct span text, int64_t *time_ns, bool *lacks_zone) {
    text = span_trim(text);
    struct decimal number;
    if (decimal_parse(text, &number) == DECIMAL_EXACT)
        return parse_unix_time(number, time_ns);
    if (!timestamp_parse(text, time_ns) && !parse_loose_time(text, time_ns))
        return false;
    const struct span clock = span_from(text, strlen("2024-01-02"));
    *lacks_zone = is_digit(text.data[text.length - 1]) && span_find(clock, '+') == SPAN_NOT_FOUND &&
                  span_find(clock, '-') == SPAN_NOT_FOUND;
    return true;
}
