#include "base/decimal.h"

#include <inttypes.h>
#include <stdio.h>

enum { LARGEST_EXPONENT = 1000 };

__extension__ typedef unsigned __int128 wide;

int64_t power_of_ten(unsigned exponent) {
    int64_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

/* A number as it was written: digits * 10^exponent. */
struct scientific {
    wide digits;
    int64_t exponent;
    bool rounded;
};

static bool take_sign(struct span *text) {
    return !span_take_prefix(text, "+") && span_take_prefix(text, "-");
}

static size_t take_digits(struct span *text, bool after_point, struct scientific *number) {
    size_t used = 0;
    for (; used < text->length && is_digit(text->data[used]); used++) {
        if (number->digits >> 120) {
            number->rounded |= text->data[used] != '0';
            number->exponent += !after_point;
        } else {
            number->digits = number->digits * 10 + (unsigned)(text->data[used] - '0');
            number->exponent -= after_point;
        }
    }
    *text = span_from(*text, used);
    return used;
}

static bool take_scientific(struct span *text, struct scientific *number) {
    size_t digit_count = take_digits(text, false, number);
    if (span_take_prefix(text, "."))
        digit_count += take_digits(text, true, number);
    if (!digit_count)
        return false;
    if (!span_take_prefix(text, "e") && !span_take_prefix(text, "E"))
        return true;
    const bool negative = take_sign(text);
    uint64_t exponent = 0;
    if (!span_take_unsigned(text, 10, &exponent) || exponent > LARGEST_EXPONENT)
        return false;
    number->exponent += negative ? -(int64_t)exponent : (int64_t)exponent;
    return true;
}

enum decimal_status decimal_parse(struct span text, struct decimal *value) {
    const bool negative = take_sign(&text);
    struct scientific number = {0};
    if (!take_scientific(&text, &number) || text.length)
        return DECIMAL_INVALID;
    bool round_up = false;
    for (; number.exponent < -DECIMAL_MAX_PLACES; number.exponent++, number.digits /= 10) {
        number.rounded |= number.digits % 10 != 0;
        round_up = number.digits % 10 >= 5;
    }
    number.digits += round_up;
    for (; number.exponent < 0 && number.digits % 10 == 0; number.exponent++)
        number.digits /= 10;
    for (; number.exponent > 0 && number.digits <= INT64_MAX; number.exponent--)
        number.digits *= 10;
    if (number.digits > INT64_MAX)
        return DECIMAL_TOO_LARGE;
    const int64_t digits = (int64_t)number.digits;
    *value = (struct decimal){negative ? -digits : digits, (unsigned)-number.exponent};
    return number.rounded ? DECIMAL_ROUNDED : DECIMAL_EXACT;
}

struct short_text decimal_format(struct decimal value) {
    for (; value.places && value.digits % 10 == 0; value.places--)
        value.digits /= 10;
    struct short_text out;
    if (!value.places) {
        snprintf(out.text, sizeof out.text, "%" PRId64, value.digits);
        return out;
    }
    const int64_t scale = power_of_ten(value.places);
    snprintf(out.text, sizeof out.text, "%s%" PRId64 ".%0*" PRId64, value.digits < 0 ? "-" : "",
             magnitude(value.digits / scale), (int)value.places, magnitude(value.digits % scale));
    return out;
}

double decimal_to_double(struct decimal value) {
    return (double)value.digits / (double)power_of_ten(value.places);
}
