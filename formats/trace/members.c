#include "formats/trace/members.h"

#include "formats/cpuprofile/v8.h"

enum { NS_PLACES = 3, NS_PER_MICROSECOND = 1000 };

#define LATEST_MICROSECONDS (V8_LATEST_NS / NS_PER_MICROSECOND - 1)

struct span member_text(struct json_reader *json) {
    if (json_peek(json) < JSON_ARRAY)
        return json_next(json).text;
    json_skip(json);
    return SPAN("");
}

/* Without an exponent. A date with a long fraction has more digits than a decimal can hold. */
static enum decimal_status parse_plain(struct span text, int64_t *time_ns) {
    const bool is_negative = span_take_prefix(&text, "-");
    uint64_t whole = 0;
    if (!span_take_unsigned(&text, 10, &whole) || (text.length && !span_take_prefix(&text, ".")))
        return DECIMAL_INVALID;
    static const int worth[NS_PLACES] = {100, 10, 1};
    int64_t fraction_ns = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.data[i]))
            return DECIMAL_INVALID;
        if (i < NS_PLACES)
            fraction_ns += (int64_t)(text.data[i] - '0') * worth[i];
        else if (i == NS_PLACES)
            fraction_ns += text.data[i] >= '5';
    }
    if (whole > LATEST_MICROSECONDS)
        return DECIMAL_TOO_LARGE;
    const int64_t size_ns = (int64_t)whole * NS_PER_MICROSECOND + fraction_ns;
    *time_ns = is_negative ? -size_ns : size_ns;
    return DECIMAL_EXACT;
}

int64_t member_time_ns(struct json_reader *json) {
    const struct span text = member_text(json);
    int64_t time_ns = NO_TIME;
    enum decimal_status status = parse_plain(text, &time_ns);
    if (status == DECIMAL_INVALID) {
        struct decimal number;
        status = decimal_parse(text, &number);
        if (status <= DECIMAL_ROUNDED)
            status = parse_plain(span_of(decimal_format(number).text), &time_ns);
    }
    if (status == DECIMAL_TOO_LARGE)
        json_fail(json, "overflow: the time %.*s is out of range for microseconds",
                  SPAN_QUOTE(text));
    return time_ns;
}

bool member_enter(struct json_reader *json, enum json_kind kind) {
    if (json_peek(json) == kind)
        return json_enter(json, kind);
    json_skip(json);
    return false;
}
