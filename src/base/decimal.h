/* Exact decimal numbers, held as scaled integers. */
#pragma once

#include "base/span.h"

enum { DECIMAL_MAX_PLACES = 9 };

/* The value digits / 10^places. */
struct decimal {
    int64_t digits;
    unsigned places;
};

enum decimal_status {
    DECIMAL_EXACT,
    DECIMAL_ROUNDED, /* it had more than DECIMAL_MAX_PLACES places */
    DECIMAL_TOO_LARGE,
    DECIMAL_INVALID,
};

/* Reads all of `text`, such as 12, -0.25 or 1e6, with as few places as it needs. */
enum decimal_status decimal_parse(struct span text, struct decimal *value);

/* Short text returned by value, so that several can go in one printf. */
struct short_text {
    char text[64];
};

/* Exact, without trailing zeroes; valid in JSON. */
struct short_text decimal_format(struct decimal value);
double decimal_to_double(struct decimal value);

/* For exponents up to 18. */
int64_t power_of_ten(unsigned exponent);

static inline int64_t magnitude(int64_t value) {
    return value < 0 ? -value : value;
}
