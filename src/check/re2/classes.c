#include "check/re2/classes.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>

enum {
    ASCII_COUNT = 128,
    LONG_S = 0x17f, /* this and the next are the only others that fold to ASCII */
    KELVIN_SIGN = 0x212a,
    FIRST_SURROGATE = 0xd800,
    LAST_SURROGATE = 0xdfff,
    LAST_CHARACTER = 0x10ffff,
};

static bool take_number(struct span *rest, unsigned base, size_t fewest, size_t most,
                        uint32_t *character) {
    const struct span digits = span_head(*rest, most);
    struct span after = digits;
    uint64_t number = 0;
    if (!span_take_unsigned(&after, base, &number) || digits.length - after.length < fewest ||
        number > LAST_CHARACTER)
        return false;
    *rest = span_from(*rest, digits.length - after.length);
    *character = (uint32_t)number;
    return true;
}

bool re2_take_character(struct span *rest, uint32_t *character) {
    static const char letters[] = "afnrtv";
    static const char controls[] = "\a\f\n\r\t\v";
    const bool is_escape = span_take_prefix(rest, "\\");
    if (!rest->length)
        return false;
    if (is_escape && span_take_prefix(rest, "x{"))
        return take_number(rest, 16, 1, SIZE_MAX, character) && span_take_prefix(rest, "}");
    if (is_escape && span_take_prefix(rest, "x"))
        return take_number(rest, 16, 2, 2, character);
    if (is_escape && is_digit(rest->data[0])) /* \1 alone would be a back-reference */
        return take_number(rest, 8, rest->data[0] == '0' ? 1 : 2, 3, character);
    *character = text_take_character(rest);
    if (!is_escape || *character >= ASCII_COUNT)
        return !is_escape && *character != TEXT_INVALID;
    if (!is_letter((char)*character))
        return true;
    const char *letter = strchr(letters, (int)*character);
    *character = letter ? (uint32_t)controls[letter - letters] : 0;
    return letter != NULL;
}

void re2_add_range(struct buffer *out, uint32_t low, uint32_t high) {
    /* No text holds a surrogate, and PCRE2 refuses to name one. */
    if (low >= FIRST_SURROGATE && low <= LAST_SURROGATE)
        low = LAST_SURROGATE + 1;
    if (high >= FIRST_SURROGATE && high <= LAST_SURROGATE)
        high = FIRST_SURROGATE - 1;
    if (low > high)
        buffer_add_text(out, "\\P{Any}");
    else if (low == high)
        buffer_printf(out, "\\x{%x}", low);
    else
        buffer_printf(out, "\\x{%x}-\\x{%x}", low, high);
}

/* Pairs of first and last characters. Go's \s lacks the vertical tab. */
static struct span find_ascii_class(struct span name) {
    static const struct {
        const char *name;
        struct span ranges;
    } classes[] = {
#define ROW(name, ranges)                                                                          \
    {                                                                                              \
        name, {                                                                                    \
            ranges, sizeof(ranges) - 1                                                             \
        }                                                                                          \
    }
        ROW("\\d", "09"),         ROW("\\s", "\t\n\f\r  "),
        ROW("\\w", "09AZ__az"),   ROW("alnum", "09AZaz"),
        ROW("alpha", "AZaz"),     ROW("ascii", "\0\177"),
        ROW("blank", "\t\t  "),   ROW("cntrl", "\0\37\177\177"),
        ROW("digit", "09"),       ROW("graph", "!~"),
        ROW("lower", "az"),       ROW("print", " ~"),
        ROW("punct", "!/:@[`{~"), ROW("space", "\t\r  "),
        ROW("upper", "AZ"),       ROW("word", "09AZ__az"),
        ROW("xdigit", "09AFaf"),
#undef ROW
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (span_is(name, classes[i].name))
            return classes[i].ranges;
    return SPAN("");
}

/* Go folds a class before it negates it, and PCRE2 after, so a negated one is spelled out. */
static void add_ascii_class(struct buffer *out, struct span ranges, bool is_negated, bool folds) {
    bool has[ASCII_COUNT + 1] = {[ASCII_COUNT] = is_negated};
    for (size_t i = 0; i < ranges.length; i += 2)
        for (int c = (unsigned char)ranges.data[i]; c <= ranges.data[i + 1]; c++)
            has[c] = has[folds && is_letter((char)c) ? c ^ ('a' - 'A') : c] = true;
    for (uint32_t low = 0, end = 0; low < ASCII_COUNT; low = ++end) {
        while (has[end] != is_negated)
            end++;
        if (end > low)
            re2_add_range(out, low, end - 1);
    }
    if (is_negated && folds && has['k']) { /* every class with k has s */
        re2_add_range(out, ASCII_COUNT, LONG_S - 1);
        re2_add_range(out, LONG_S + 1, KELVIN_SIGN - 1);
        re2_add_range(out, KELVIN_SIGN + 1, LAST_CHARACTER);
    } else if (is_negated) {
        re2_add_range(out, ASCII_COUNT, LAST_CHARACTER);
    }
}

/* A general category's short name, given either of its names in lower case; else NULL. */
static const char *find_category(const char *name) {
    static const char *const names[][2] = {
        {"c", "other"},
        {"cc", "control"},
        {"cc", "cntrl"},
        {"cf", "format"},
        {"cn", "unassigned"},
        {"co", "privateuse"},
        {"cs", "surrogate"},
        {"l", "letter"},
        {"lc", "casedletter"},
        {"ll", "lowercaseletter"},
        {"lm", "modifierletter"},
        {"lo", "otherletter"},
        {"lt", "titlecaseletter"},
        {"lu", "uppercaseletter"},
        {"m", "mark"},
        {"m", "combiningmark"},
        {"mc", "spacingmark"},
        {"me", "enclosingmark"},
        {"mn", "nonspacingmark"},
        {"n", "number"},
        {"nd", "decimalnumber"},
        {"nd", "digit"},
        {"nl", "letternumber"},
        {"no", "othernumber"},
        {"p", "punctuation"},
        {"p", "punct"},
        {"pc", "connectorpunctuation"},
        {"pd", "dashpunctuation"},
        {"pe", "closepunctuation"},
        {"pf", "finalpunctuation"},
        {"pi", "initialpunctuation"},
        {"po", "otherpunctuation"},
        {"ps", "openpunctuation"},
        {"s", "symbol"},
        {"sc", "currencysymbol"},
        {"sk", "modifiersymbol"},
        {"sm", "mathsymbol"},
        {"so", "othersymbol"},
        {"z", "separator"},
        {"zl", "lineseparator"},
        {"zp", "paragraphseparator"},
        {"zs", "spaceseparator"},
        {"any", "any"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i][0]) == 0 || strcmp(name, names[i][1]) == 0)
            return names[i][0];
    return NULL;
}

static void add_property(struct buffer *out, const char *name, bool is_negated, bool folds) {
    const bool is_assigned = strcmp(name, "assigned") == 0;
    const char *category = is_assigned ? "cn" : find_category(name);
    /* PCRE2 does not fold properties. */
    if (category && folds && category[0] == 'l' && category[1] && strchr("ltu", category[1]))
        category = "lc";
    /* Without "sc:", a script would take in the characters that it shares with others. */
    if (strcmp(name, "ascii") == 0)
        add_ascii_class(out, find_ascii_class(SPAN("ascii")), is_negated, folds);
    else
        buffer_printf(out, "\\%c{%s%s}", is_negated != is_assigned ? 'P' : 'p',
                      category ? "" : "sc:", category ? category : name);
}

/* What follows \p or \P. */
static bool take_property(struct span *rest, bool is_negated, bool folds, struct buffer *out) {
    struct span written = span_head(*rest, 1);
    if (!span_take_prefix(rest, "{"))
        *rest = span_from(*rest, 1);
    else if (span_find(*rest, '}') != SPAN_NOT_FOUND)
        written = span_take_until(rest, '}');
    is_negated ^= span_take_prefix(&written, "^");
    struct buffer name = {0};
    bool ok = true;
    for (size_t i = 0; i < written.length; i++)
        if (is_letter(written.data[i]))
            buffer_add_byte(&name, (char)tolower(written.data[i]));
        else
            ok &= strchr("_- ", written.data[i]) != NULL;
    ok &= name.length > 0;
    if (ok)
        add_property(out, buffer_text(&name), is_negated, folds);
    buffer_release(&name);
    return ok;
}

static bool starts_class_escape(struct span rest) {
    return rest.length > 1 && rest.data[0] == '\\' && rest.data[1] &&
           strchr("dDsSwWpP", rest.data[1]);
}

static bool take_class_escape(struct span *rest, bool folds, struct buffer *out) {
    const char name[] = {'\\', (char)tolower(rest->data[1]), '\0'};
    const bool is_negated = name[1] != rest->data[1];
    *rest = span_from(*rest, 2);
    if (name[1] == 'p')
        return take_property(rest, is_negated, folds, out);
    add_ascii_class(out, find_ascii_class(span_of(name)), is_negated, folds);
    return true;
}

/* One member of a class in brackets. A hyphen makes a range only after a single character. */
static bool take_member(struct span *rest, bool folds, struct buffer *out) {
    const struct span inside = span_from(*rest, 2);
    const size_t name_length =
        span_starts_with(*rest, "[:") ? span_find_text(inside, ":]") : SPAN_NOT_FOUND;
    if (name_length != SPAN_NOT_FOUND) {
        struct span name = span_head(inside, name_length);
        const bool is_negated = span_take_prefix(&name, "^");
        const struct span ranges = find_ascii_class(name);
        *rest = span_from(inside, name_length + 2);
        add_ascii_class(out, ranges, is_negated, folds);
        return ranges.length && name.data[0] != '\\';
    }
    if (starts_class_escape(*rest))
        return take_class_escape(rest, folds, out);
    uint32_t low = 0;
    if (!re2_take_character(rest, &low))
        return false;
    uint32_t high = low;
    if (!span_starts_with(*rest, "-]") && span_take_prefix(rest, "-") &&
        !re2_take_character(rest, &high))
        return false;
    re2_add_range(out, low, high);
    return low <= high;
}

bool re2_starts_class(struct span rest) {
    return span_starts_with(rest, "[") || starts_class_escape(rest);
}

bool re2_take_class(struct span *rest, bool folds, struct buffer *out) {
    bool ok = true;
    buffer_add_byte(out, '[');
    if (span_take_prefix(rest, "[")) {
        if (span_take_prefix(rest, "^"))
            buffer_add_byte(out, '^');
        do /* the first member may be "]" */
            ok = take_member(rest, folds, out);
        while (ok && !span_take_prefix(rest, "]"));
    } else {
        ok = take_class_escape(rest, folds, out);
    }
    buffer_add_byte(out, ']');
    return ok;
}
