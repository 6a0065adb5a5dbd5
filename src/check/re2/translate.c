#include "check/re2/translate.h"

#include "base/text.h"
#include "base/vector.h"
#include "check/re2/classes.h"

enum { MOST_REPEATS = 1000 };
#define NO_ELEMENT SIZE_MAX

/* In the order of their letters. U, which makes repeats lazy, cannot change whether a text matches.
 */
#define FLAG_LETTERS "imsU"
enum flag { FLAG_FOLDS = 1 << 0, FLAG_LINES = 1 << 1, FLAG_DOT_ALL = 1 << 2 };

struct group {
    size_t start;   /* in the output */
    unsigned flags; /* that were in force outside it */
};

struct translation {
    struct span rest;
    struct buffer *out;
    unsigned flags;
    VECTOR(struct group) groups;
    size_t last;        /* where the element that a repeat would apply to starts in the output */
    bool is_repeatable; /* PCRE2 takes a repeat after it as it stands */
    bool follows_repeat;
};

static void begin_element(struct translation *translation, bool is_repeatable) {
    translation->last = translation->out->length;
    translation->is_repeatable = is_repeatable;
}

static void add_literal(struct translation *translation, uint32_t character) {
    const bool is_ascii = character < 0x80;
    const bool has_case = !is_ascii || is_letter((char)character);
    const bool folds = has_case && translation->flags & FLAG_FOLDS;
    begin_element(translation, true);
    buffer_add_text(translation->out, folds ? "(?i:[" : "[");
    re2_add_range(translation->out, character, character);
    buffer_add_text(translation->out, folds ? "])" : "]");
}

/* What follows \Q. */
static bool take_quoted(struct translation *translation) {
    while (translation->rest.length && !span_take_prefix(&translation->rest, "\\E")) {
        const uint32_t character = text_take_character(&translation->rest);
        if (character == TEXT_INVALID)
            return false;
        add_literal(translation, character);
    }
    return true;
}

static bool take_class(struct translation *translation) {
    const bool folds = translation->flags & FLAG_FOLDS;
    begin_element(translation, true);
    buffer_add_text(translation->out, folds ? "(?i:" : "");
    const bool ok = re2_take_class(&translation->rest, folds, translation->out);
    buffer_add_text(translation->out, folds ? ")" : "");
    return ok;
}

/* PCRE2's own ^ finds no line after a final line end. */
static bool take_symbol(struct translation *translation) {
    static const struct {
        const char *written, *plain, *flagged;
        unsigned flag;
    } symbols[] = {{".", ".", "\\p{Any}", FLAG_DOT_ALL},
                   {"^", "\\A", "(?<![^\\n])", FLAG_LINES},
                   {"$", "\\z", "(?![^\\n])", FLAG_LINES},
                   {"\\A", "\\A", NULL, 0},
                   {"\\z", "\\z", NULL, 0},
                   {"\\b", "\\b", NULL, 0},
                   {"\\B", "\\B", NULL, 0}};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (span_take_prefix(&translation->rest, symbols[i].written)) {
            begin_element(translation, symbols[i].flag == FLAG_DOT_ALL);
            buffer_add_text(translation->out, translation->flags & symbols[i].flag
                                                  ? symbols[i].flagged
                                                  : symbols[i].plain);
            return true;
        }
    return false;
}

/* As in "i-s". */
static bool take_flags(struct span *rest, unsigned *flags) {
    bool clears = false;
    bool lacks_letter = false;
    for (; rest->length && rest->data[0] != ':' && rest->data[0] != ')';
         *rest = span_from(*rest, 1)) {
        const size_t index = span_find(SPAN(FLAG_LETTERS), rest->data[0]);
        lacks_letter = index == SPAN_NOT_FOUND;
        if (!lacks_letter)
            *flags = clears ? *flags & ~(1U << index) : *flags | 1U << index;
        else if (clears || rest->data[0] != '-')
            return false;
        clears |= lacks_letter;
    }
    return rest->length && !lacks_letter;
}

/* Names may repeat, and start with a digit. */
static bool take_group_name(struct span *rest) {
    size_t length = 0;
    while (length < rest->length && (is_letter(rest->data[length]) ||
                                     is_digit(rest->data[length]) || rest->data[length] == '_'))
        length++;
    *rest = span_from(*rest, length);
    return length && span_take_prefix(rest, ">");
}

/* What follows "(". Nothing needs capturing. */
static bool open_group(struct translation *translation) {
    struct span *rest = &translation->rest;
    const struct group group = {translation->out->length, translation->flags};
    if (span_take_prefix(rest, "?P<") || span_take_prefix(rest, "?<")) {
        if (!take_group_name(rest))
            return false;
    } else if (span_take_prefix(rest, "?")) {
        if (!take_flags(rest, &translation->flags))
            return false;
        if (span_take_prefix(rest, ")"))
            return true;
        span_take_prefix(rest, ":");
    }
    VECTOR_PUSH(translation->groups, group);
    buffer_add_text(translation->out, "(?:");
    translation->last = NO_ELEMENT;
    return true;
}

static bool close_group(struct translation *translation) {
    if (!translation->groups.count)
        return false;
    const struct group group = translation->groups.items[--translation->groups.count];
    buffer_add_byte(translation->out, ')');
    translation->flags = group.flags;
    translation->last = group.start;
    translation->is_repeatable = true;
    return true;
}

static bool take_count(struct span *rest, uint64_t *count) {
    const bool has_leading_zero =
        rest->length > 1 && rest->data[0] == '0' && is_digit(rest->data[1]);
    return !has_leading_zero && span_take_unsigned(rest, 10, count);
}

/* The length of the repeat that comes next, or 0. A brace that starts none is a character. */
static size_t measure_repeat(struct span text, bool *is_valid) {
    struct span rest = text;
    uint64_t fewest = 0;
    *is_valid = true;
    if (span_find(SPAN("*+?"), text.data[0]) != SPAN_NOT_FOUND)
        return 1;
    if (!span_take_prefix(&rest, "{") || !take_count(&rest, &fewest))
        return 0;
    uint64_t most = fewest;
    if (span_take_prefix(&rest, ",") && !span_starts_with(rest, "}") && !take_count(&rest, &most))
        return 0;
    *is_valid = fewest <= most && most <= MOST_REPEATS;
    return span_take_prefix(&rest, "}") ? text.length - rest.length : 0;
}

static bool take_repeat(struct translation *translation, size_t length) {
    struct buffer *out = translation->out;
    if (translation->last == NO_ELEMENT)
        return false;
    if (!translation->is_repeatable) {
        char *element = span_copy(span_from(buffer_span(out), translation->last));
        buffer_set_length(out, translation->last);
        buffer_printf(out, "(?:%s)", element);
        free(element);
    }
    buffer_add(out, span_head(translation->rest, length));
    translation->rest = span_from(translation->rest, length);
    if (span_take_prefix(&translation->rest, "?"))
        buffer_add_byte(out, '?');
    translation->is_repeatable = false;
    return true;
}

static bool take_element(struct translation *translation) {
    struct span *rest = &translation->rest;
    const bool follows_repeat = translation->follows_repeat;
    bool is_valid = false;
    const size_t repeat_length = measure_repeat(*rest, &is_valid);
    translation->follows_repeat = repeat_length > 0;
    if (repeat_length)
        return is_valid && !follows_repeat && take_repeat(translation, repeat_length);
    if (span_take_prefix(rest, "("))
        return open_group(translation);
    if (span_take_prefix(rest, ")"))
        return close_group(translation);
    if (span_take_prefix(rest, "|")) {
        buffer_add_byte(translation->out, '|');
        translation->last = NO_ELEMENT;
        return true;
    }
    if (span_take_prefix(rest, "\\Q"))
        return take_quoted(translation);
    if (re2_starts_class(*rest))
        return take_class(translation);
    if (take_symbol(translation))
        return true;
    uint32_t character = 0;
    if (!re2_take_character(rest, &character))
        return false;
    add_literal(translation, character);
    return true;
}

bool re2_translate(struct span pattern, struct buffer *out) {
    struct translation translation = {.rest = pattern, .out = out, .last = NO_ELEMENT};
    bool ok = true;
    while (ok && translation.rest.length)
        ok = take_element(&translation);
    ok = ok && !translation.groups.count;
    VECTOR_RELEASE(translation.groups);
    return ok;
}
