#include "formats/common/folded_line.h"

#include "base/memory.h"

enum { PLAIN_DIGITS = 18 };

/* Ruby's "#<Class:Foo>" and JavaScript's "#private;..." are frames. */
static bool is_comment(struct span line) {
    if (line.data[0] != '#' || span_starts_with(line, "#<"))
        return false;
    return line.length == 1 || !is_letter(line.data[1]) || span_find(line, ';') == SPAN_NOT_FOUND ||
           !is_digit(line.data[line.length - 1]);
}

/* The inside of text that is one quoted cell; else the text. */
static struct span unquote(struct span text) {
    if (text.length < 2 || text.data[0] != '"' || text.data[text.length - 1] != '"')
        return text;
    const struct span inside = {text.data + 1, text.length - 2};
    for (size_t i = 0; i < inside.length; i++)
        if (inside.data[i] == '"' && (++i == inside.length || inside.data[i] != '"'))
            return text;
    return inside;
}

/* A spreadsheet pads short rows with empty cells, and DOS ends a file with ^Z. */
static struct span without_padding(struct span line) {
    while (line.length && strchr(",;|\x1a \t", line.data[line.length - 1]))
        line.length--;
    return line;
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
    *parsed = (struct folded_line){.kind = FOLDED_STACK,
                                   .stack = span_trim(span_head(line, line.length - digits - 1)),
                                   .weight = span_from(line, line.length - digits),
                                   .value = {value, 0}};
    return true;
}

static struct folded_line parse_cells(struct span line, char separator) {
    const struct span whole = unquote(line); /* stack and weight may share one cell */
    const size_t quote = span_ends_with(whole, "\"")
                             ? span_find_last(span_head(whole, whole.length - 1), '"')
                             : SPAN_NOT_FOUND;
    size_t start = MIN(quote, whole.length);
    while (start && !separates(whole.data[start - 1], separator))
        start--;
    const struct span stack = span_trim(span_head(whole, start ? start - 1 : 0));
    struct folded_line parsed = {.stack = unquote(stack),
                                 .weight = unquote(span_trim(span_from(whole, start)))};
    parsed.is_quoted = parsed.stack.length < stack.length || whole.length < line.length;
    parsed.status = decimal_parse(parsed.weight, &parsed.value);
    parsed.kind = parsed.status == DECIMAL_INVALID ? FOLDED_OTHER : FOLDED_STACK;
    return parsed;
}

struct folded_line folded_line_parse(struct span line, char separator) {
    struct folded_line parsed = {.kind = FOLDED_BLANK};
    span_take_prefix(&line, "\xef\xbb\xbf"); /* left by joining files */
    line = span_trim(line);
    if (line.length && !is_digit(line.data[line.length - 1]))
        line = without_padding(line);
    if (!line.length)
        return parsed;
    if (is_comment(line))
        return (struct folded_line){.kind = FOLDED_COMMENT, .stack = span_trim(span_from(line, 1))};
    if (separator == '\t' && span_find(line, '\t') == SPAN_NOT_FOUND)
        separator = ' ';
    return separator == ' ' && parse_plain(line, &parsed) ? parsed : parse_cells(line, separator);
}

bool folded_line_has_two_values(const struct folded_line *line, char separator) {
    const struct folded_line rest = folded_line_parse(line->stack, separator);
    return rest.kind == FOLDED_STACK && rest.stack.length;
}

bool folded_line_has_comma(const struct folded_line *line) {
    struct span weight = line->weight;
    span_take_prefix(&weight, "-");
    for (size_t i = 0; i < weight.length; i++)
        if (is_letter(weight.data[i]) || weight.data[i] == ';')
            return false;
    return span_find(weight, ',') != SPAN_NOT_FOUND && is_digit(weight.data[0]) &&
           is_digit(weight.data[weight.length - 1]);
}
