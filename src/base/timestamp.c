#include "base/timestamp.h"

#include <stdio.h>
#include <time.h>

static bool take_field(struct span *text, size_t digits, int largest, int *value) {
    struct span field = span_head(*text, digits);
    uint64_t number = 0;
    if (field.length != digits || !span_take_unsigned(&field, 10, &number) || field.length ||
        number > (uint64_t)largest)
        return false;
    *value = (int)number;
    *text = span_from(*text, digits);
    return true;
}

static bool take_clock(struct span *text, struct tm *fields, int64_t *fraction_ns) {
    if (!take_field(text, 2, 23, &fields->tm_hour) || !span_take_prefix(text, ":") ||
        !take_field(text, 2, 59, &fields->tm_min))
        return false;
    if (span_take_prefix(text, ":") && !take_field(text, 2, 59, &fields->tm_sec))
        return false;
    if (span_take_prefix(text, "."))
        for (int64_t worth = NANOSECONDS_PER_SECOND / 10; text->length && is_digit(text->data[0]);
             worth /= 10) {
            *fraction_ns += worth * (text->data[0] - '0');
            *text = span_from(*text, 1);
        }
    return true;
}

static bool parse_zone(struct span text, int *offset_s) {
    if (!text.length || span_is(text, "Z") || span_is(text, "UTC"))
        return true;
    const bool west = span_take_prefix(&text, "-");
    int hours = 0;
    int minutes = 0;
    if ((!west && !span_take_prefix(&text, "+")) || !take_field(&text, 2, 23, &hours))
        return false;
    span_take_prefix(&text, ":");
    if (text.length && !take_field(&text, 2, 59, &minutes))
        return false;
    *offset_s = (hours * 3600 + minutes * 60) * (west ? -1 : 1);
    return !text.length;
}

bool timestamp_parse(struct span text, int64_t *time_ns) {
    struct tm fields = {0};
    int64_t fraction_ns = 0;
    int offset_s = 0;
    if (!take_field(&text, 4, 2261, &fields.tm_year) || fields.tm_year < 1700 ||
        !span_take_prefix(&text, "-") || !take_field(&text, 2, 12, &fields.tm_mon) ||
        !span_take_prefix(&text, "-") || !take_field(&text, 2, 31, &fields.tm_mday))
        return false;
    if ((span_take_prefix(&text, "T") || span_take_prefix(&text, " ")) &&
        !take_clock(&text, &fields, &fraction_ns))
        return false;
    if (!parse_zone(span_trim(text), &offset_s))
        return false;
    fields.tm_year -= 1900;
    const int month = --fields.tm_mon;
    const int64_t seconds = timegm(&fields) - offset_s;
    *time_ns = seconds * NANOSECONDS_PER_SECOND + fraction_ns;
    /* timegm carries a day that does not exist into another month. */
    return fields.tm_mon == month;
}

struct short_text timestamp_format(int64_t time_ns) {
    const int64_t rest = time_ns % NANOSECONDS_PER_SECOND;
    const time_t seconds = time_ns / NANOSECONDS_PER_SECOND - (rest < 0);
    const struct short_text fraction =
        decimal_format((struct decimal){rest < 0 ? rest + NANOSECONDS_PER_SECOND : rest, 9});
    struct tm fields;
    struct short_text out;
    const size_t length =
        strftime(out.text, sizeof out.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &fields));
    snprintf(out.text + length, sizeof out.text - length, "%.10sZ", fraction.text + 1);
    return out;
}

int64_t timestamp_now(void) {
    return clock_read_ns(CLOCK_REALTIME);
}

int64_t monotonic_ns(void) {
    return clock_read_ns(CLOCK_MONOTONIC);
}
