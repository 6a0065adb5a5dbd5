#include "formats/folded/line.h"

#include "formats/reader.h"

enum { SURVEYED_LINES = 100, PLAIN_DIGITS = 18 };

/* Ruby's "#<Class:Foo>" and JavaScript's "#private;..." are frames. */
static bool is_comment(struct span line) {
    if (line.data[0] != '#' || span_starts_with(line, "#<"))
        return false;
    return line.length == 1 || !is_letter(line.data[1]) || span_find(line, ';') == SPAN_NOT_FOUND ||
           !is_digit(line.data[line.length - 1]);
}

static struct span unquote(struct span text) {
    const bool is_quoted =
        text.length >= 2 && text.data[0] == '"' && text.data[text.length - 1] == '"';
    return is_quoted ? (struct span){text.data + 1, text.length - 2} : text;
}

static bool separates(char c, char separator) {
    return separator == ' ' ? is_blank(c) : c == separator;
}

/* Nearly every line ends in a space and a few digits. */
static bool parse_plain(struct span line, struct folded_line *parsed) {
    int64_t value = 0;
    size_t digits = 0;
    for (int64_t worth = 1; digits < MIN(line.length - 1, PLAIN_DIGITS) &&
                            is_digit(line.data[line.length - 1 - digits]);
         worth *= 10)
        value += worth * (line.data[line.length - 1 - digits++] - '0');
    if (!digits || line.data[line.length - 1 - digits] != ' ' || line.data[0] == '"')
        return false;
    *parsed = (struct folded_line){FOLDED_STACK,
                                   span_trim(span_head(line, line.length - digits - 1)),
                                   span_from(line, line.length - digits),
                                   {value, 0},
                                   DECIMAL_EXACT};
    return true;
}

struct folded_line folded_line_parse(struct span line, char separator) {
    struct folded_line parsed = {.kind = FOLDED_BLANK};
    span_take_prefix(&line, "\xef\xbb\xbf"); /* left by joining files */
    line = span_trim(line);
    while (line.length &&
           (line.data[line.length - 1] == separator || line.data[line.length - 1] == '\x1a'))
        line.length--;
    if (!line.length)
        return parsed;
    if (is_comment(line))
        return (struct folded_line){.kind = FOLDED_COMMENT, .stack = span_trim(span_from(line, 1))};
    if (separator == ' ' && parse_plain(line, &parsed))
        return parsed;
    size_t start = line.length;
    while (start && !separates(line.data[start - 1], separator))
        start--;
    parsed.weight = unquote(span_trim(span_from(line, start)));
    parsed.stack = unquote(span_trim(span_head(line, start ? start - 1 : 0)));
    parsed.status = decimal_parse(parsed.weight, &parsed.value);
    parsed.kind = parsed.status == DECIMAL_INVALID ? FOLDED_OTHER : FOLDED_STACK;
    return parsed;
}

static struct folded_survey survey_with(struct span head, bool is_whole, char separator) {
    struct folded_survey survey = {.separator = separator};
    struct span line;
    for (size_t i = 0; i < SURVEYED_LINES && sniff_line(&head, is_whole, &line);) {
        const struct folded_line parsed = folded_line_parse(line, separator);
        /* "a;b 1,5" has a decimal comma, and is no stack "a;b 1" of weight 5. */
        const bool is_ambiguous = separator == ',' && parsed.kind == FOLDED_STACK &&
                                  folded_line_parse(parsed.stack, ' ').kind == FOLDED_STACK;
        const bool is_stack = parsed.kind == FOLDED_STACK && !is_ambiguous;
        survey.stacks += is_stack;
        survey.others += parsed.kind == FOLDED_OTHER || is_ambiguous;
        survey.has_calls |= is_stack && span_find(parsed.stack, ';') != SPAN_NOT_FOUND;
        i += parsed.kind >= FOLDED_STACK;
    }
    return survey;
}

struct folded_survey folded_survey(struct span head, bool is_whole) {
    struct folded_survey best = survey_with(head, is_whole, ' ');
    for (const char *separator = ",;|"; *separator && best.others > best.stacks; separator++) {
        const struct folded_survey other = survey_with(head, is_whole, *separator);
        if (other.stacks > best.stacks && other.has_calls)
            best = other;
    }
    return best;
}
