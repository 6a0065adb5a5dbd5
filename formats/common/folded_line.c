#include "formats/common/folded_line.h"

#include "formats/reader.h"

enum { SURVEYED_LINES = 100, PLAIN_DIGITS = 18 };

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

/* "a;b, 1" is parted by its comma, but "a;b 1,5" is not. */
static bool suits_another_separator(const struct folded_line *line, char separator) {
    if (separator == ' ')
        return span_ends_with(line->stack, ",") || span_ends_with(line->stack, "|");
    if (separator != ',' || line->is_quoted || folded_line_has_two_values(line, ','))
        return false;
    const struct folded_line by_semicolon = folded_line_parse(line->stack, ';');
    return folded_line_has_two_values(line, ' ') || by_semicolon.kind == FOLDED_STACK;
}

/* What the weights say about the meaning of their points. */
struct points {
    struct span like_thousands;
    bool has_whole_number, is_settled;
};

static void weigh_point(struct points *points, struct span weight) {
    const size_t point = span_find(weight, '.');
    if (point == SPAN_NOT_FOUND) {
        points->has_whole_number = true;
        points->is_settled |= weight.length > 3;
    } else {
        points->like_thousands = weight;
        points->is_settled |=
            !point || point > 3 || weight.data[0] == '0' || weight.length != point + 4;
    }
}

static struct folded_survey survey_with(struct span head, bool is_whole, char separator) {
    struct folded_survey survey = {.separator = separator};
    struct points points = {0};
    struct span text;
    for (size_t i = 0; i < SURVEYED_LINES && sniff_line(&head, is_whole, &text);) {
        const struct folded_line line = folded_line_parse(text, separator);
        if (line.kind < FOLDED_STACK)
            continue;
        i++;
        /* A weight with a comma counts, so that the reader gets to explain it. */
        if ((line.kind == FOLDED_OTHER && !folded_line_has_comma(&line)) ||
            suits_another_separator(&line, separator) ||
            (separator == '\t' && span_find(text, '\t') == SPAN_NOT_FOUND)) {
            survey.others++;
            continue;
        }
        survey.stacks++;
        survey.pairs += folded_line_has_two_values(&line, separator);
        survey.has_calls |= span_find(line.stack, ';') != SPAN_NOT_FOUND;
        weigh_point(&points, line.weight);
    }
    if (points.has_whole_number && !points.is_settled)
        survey.doubtful_weight = points.like_thousands;
    return survey;
}

struct folded_survey folded_survey(struct span head, bool is_whole) {
    struct folded_survey best = survey_with(head, is_whole, ' ');
    const struct folded_survey by_tabs = survey_with(head, is_whole, '\t');
    if (by_tabs.stacks * 2 > best.stacks && by_tabs.stacks >= by_tabs.others)
        return by_tabs;
    for (const char *separator = ",;|"; *separator && best.others > best.stacks; separator++) {
        const struct folded_survey other = survey_with(head, is_whole, *separator);
        if (other.stacks > best.stacks && other.has_calls)
            best = other;
    }
    return best;
}
