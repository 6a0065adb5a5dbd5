#include "base/units.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#define SECOND INT64_C(1000000000)

/* Each family from its smallest unit up. A NULL symbol is read but never printed. */
static const struct known_unit {
    struct unit unit;
    const char *symbol;
    const char *spellings[5];
} known_units[] = {
    {{UNIT_COUNT, 1, "count"}, NULL, {"count", "sample", "event", "object"}},
    {{UNIT_TIME, 1, "nanoseconds"}, "ns", {"ns", "nanosecond", "nsec"}},
    {{UNIT_TIME, 1000, "microseconds"}, "us", {"us", "microsecond", "usec", "µs", "μs"}},
    {{UNIT_TIME, 1000000, "milliseconds"}, "ms", {"ms", "millisecond", "msec"}},
    {{UNIT_TIME, SECOND, "seconds"}, "s", {"s", "second", "sec"}},
    {{UNIT_TIME, 60 * SECOND, "minutes"}, NULL, {"m", "minute", "min"}},
    {{UNIT_TIME, 3600 * SECOND, "hours"}, "h", {"h", "hour", "hr"}},
    {{UNIT_TIME, 86400 * SECOND, "days"}, NULL, {"d", "day"}},
    {{UNIT_MEMORY, 1, "bytes"}, "B", {"b", "byte"}},
    {{UNIT_MEMORY, INT64_C(1) << 10, "kilobytes"}, "kB", {"kb", "kilobyte", "kbyte", "kib"}},
    {{UNIT_MEMORY, INT64_C(1) << 20, "megabytes"}, "MB", {"mb", "megabyte", "mbyte", "mib"}},
    {{UNIT_MEMORY, INT64_C(1) << 30, "gigabytes"}, "GB", {"gb", "gigabyte", "gbyte", "gib"}},
    {{UNIT_MEMORY, INT64_C(1) << 40, "terabytes"}, "TB", {"tb", "terabyte", "tbyte", "tib"}},
    {{UNIT_MEMORY, INT64_C(1) << 50, "petabytes"}, "PB", {"pb", "petabyte", "pbyte", "pib"}},
};

static bool is_spelled(struct span name, const char *spelling) {
    const size_t length = strlen(spelling);
    const bool plural = length > 2 && name.length == length + 1 && (name.data[length] | ' ') == 's';
    return (name.length == length || plural) && strncasecmp(name.data, spelling, length) == 0;
}

struct unit unit_lookup(struct span name) {
    for (size_t i = 0; i < COUNT_OF(known_units); i++)
        for (size_t j = 0; j < COUNT_OF(known_units[i].spellings) && known_units[i].spellings[j];
             j++)
            if (is_spelled(name, known_units[i].spellings[j]))
                return known_units[i].unit;
    return (struct unit){UNIT_UNKNOWN, 1, NULL};
}

bool quantity_parse(struct span text, struct quantity *quantity) {
    text = span_trim(text);
    size_t length = 0;
    while (length < text.length && (is_digit(text.data[length]) || text.data[length] == '.' ||
                                    text.data[length] == '-' || text.data[length] == '+'))
        length++;
    const struct span unit = span_trim(span_from(text, length));
    quantity->unit = unit_lookup(unit);
    quantity->has_unit = unit.length > 0;
    return decimal_parse(span_head(text, length), &quantity->value) <= DECIMAL_ROUNDED &&
           (!quantity->has_unit || quantity->unit.family != UNIT_UNKNOWN);
}

bool quantity_parse_as(struct span text, enum unit_family family, int64_t *amount) {
    struct quantity quantity;
    if (!quantity_parse(text, &quantity) || quantity.unit.family != family)
        return false;
    const long double exact = (long double)quantity.value.digits * (long double)quantity.unit.size /
                              (long double)power_of_ten(quantity.value.places);
    if (fabsl(exact) >= (long double)INT64_MAX)
        return false;
    *amount = llroundl(exact);
    return true;
}

/* Three significant digits, and no decimals on a whole number. */
static struct short_text format_scaled(double value, const char *symbol) {
    const double size = fabs(value);
    const int places = value == floor(value) || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    struct short_text out;
    if (size > 0 && size < 0.1)
        snprintf(out.text, sizeof out.text, "%.2g%s", value, symbol);
    else
        snprintf(out.text, sizeof out.text, "%.*f%s", places, value, symbol);
    return out;
}

static struct short_text format_number(double value) {
    static const char *const prefixes[] = {"M", "G", "T", "P", "E"};
    const double size = fabs(value);
    if (size < 999.5)
        return format_scaled(value, "");
    if (size < 999999.5) {
        struct short_text out;
        const long whole = lround(value);
        snprintf(out.text, sizeof out.text, "%ld,%03ld", whole / 1000, labs(whole % 1000));
        return out;
    }
    size_t prefix = 0;
    for (value /= 1e6; fabs(value) >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        value /= 1000;
    return format_scaled(value, prefixes[prefix]);
}

struct short_text quantity_format(double value, const char *unit_name) {
    const struct unit unit = unit_lookup(span_of(unit_name));
    if (value == 0)
        return (struct short_text){"0"};
    const double amount = value * (double)unit.size;
    const struct known_unit *best = NULL;
    for (size_t i = 0; i < COUNT_OF(known_units); i++) {
        const struct known_unit *known = &known_units[i];
        if (known->unit.family == unit.family && known->symbol &&
            (!best || fabs(amount) >= (double)known->unit.size * 0.9995))
            best = known;
    }
    return best ? format_scaled(amount / (double)best->unit.size, best->symbol)
                : format_number(value);
}

struct short_text quantity_format_in(double value, const char *unit_name, const char *wanted) {
    const struct unit unit = unit_lookup(span_of(unit_name));
    const struct unit shown = unit_lookup(span_of(wanted ? wanted : ""));
    for (size_t i = 0; value != 0 && unit.family > UNIT_COUNT && i < COUNT_OF(known_units); i++) {
        const struct known_unit *known = &known_units[i];
        if (shown.family != unit.family || known->unit.name != shown.name)
            continue;
        const double amount = value * (double)unit.size / (double)shown.size;
        struct short_text out;
        snprintf(out.text, sizeof out.text, fabs(amount) < 0.01 ? "%.*g%s" : "%.*f%s",
                 fabs(amount - round(amount)) < 0.005 && fabs(amount) >= 0.01 ? 0 : 2, amount,
                 known->symbol ? known->symbol : known->spellings[0]);
        return out;
    }
    return quantity_format(value, unit_name);
}

struct short_text percent_format(double part, double whole) {
    const double percent = whole == 0 ? 0 : 100 * part / fabs(whole);
    if (percent == 0)
        return (struct short_text){"0%"};
    if (fabs(percent) < 0.05)
        return (struct short_text){"<0.1%"};
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.*f%%", fabs(percent) >= 99.95 ? 0 : 1, percent);
    return out;
}
