#include "formats/folded/survey.h"

#include "formats/common/folded_line.h"
#include "formats/folded/shape.h"
#include "formats/reader.h"

enum { SURVEYED_LINES = 100, LEAST_LOG_REPEATS = 3 };

/* "a;b, 1" is parted by its comma, but "a;b 1,5" is not. */
static bool suits_another_separator(const struct folded_line *line, char separator) {
    if (separator == ' ')
        return span_ends_with(line->stack, ",") || span_ends_with(line->stack, "|");
    if (separator != ',' || line->is_quoted || folded_line_has_two_values(line, ','))
        return false;
    const struct folded_line by_semicolon = folded_line_parse(line->stack, ';');
    return folded_line_has_two_values(line, ' ') || by_semicolon.kind == FOLDED_STACK;
}

/* A stack's line with one or two values taken off. */
struct surveyed_line {
    struct span stack, weight;
    bool is_quoted;
};

/* A log says the same words again with other numbers, where a profile has added them up. */
static bool is_repeated_phrase(const struct surveyed_line *lines, size_t count, size_t which) {
    const struct surveyed_line *line = &lines[which];
    size_t repeats = 1;
    if (!shape_is_phrase(line->stack))
        return false;
    for (size_t i = 0; i < count; i++)
        repeats +=
            span_equals(lines[i].stack, line->stack) && !span_equals(lines[i].weight, line->weight);
    return repeats >= LEAST_LOG_REPEATS;
}

static size_t count_cells(struct span text) {
    size_t count = 0;
    for (; text.length; count++)
        span_take_until(&text, ';');
    return count;
}

/* Where ';' also stands before the weight, only their uneven depth tells stacks from a table. */
static bool is_grid(const struct surveyed_line *lines, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (lines[i].is_quoted || count_cells(lines[i].stack) != count_cells(lines[0].stack))
            return false;
    return true;
}

static void count_shapes(struct folded_survey *survey, const struct surveyed_line *lines) {
    const bool is_table = survey->separator == ';' && is_grid(lines, survey->stacks) &&
                          (survey->others || survey->stacks >= LEAST_LOG_REPEATS);
    for (size_t i = 0; i < survey->stacks; i++) {
        if (!lines[i].stack.length)
            continue;
        enum shape shape = shape_of(lines[i].stack, lines[i].is_quoted ? ' ' : survey->separator);
        if (is_table || (shape == SHAPE_NAME && is_repeated_phrase(lines, survey->stacks, i)))
            shape = SHAPE_RECORD;
        survey->calls += shape == SHAPE_CALLS;
        survey->names += shape == SHAPE_NAME;
        survey->phrases += shape == SHAPE_NAME && shape_is_phrase(lines[i].stack);
        survey->records += shape == SHAPE_RECORD;
    }
}

static struct folded_survey survey_with(struct span head, bool is_whole, char separator) {
    struct folded_survey survey = {.separator = separator};
    struct surveyed_line lines[SURVEYED_LINES];
    struct span text;
    while (survey.stacks + survey.others < SURVEYED_LINES && sniff_line(&head, is_whole, &text)) {
        const struct folded_line line = folded_line_parse(text, separator);
        if (line.kind < FOLDED_STACK)
            continue;
        /* A weight with a comma counts, so that the reader gets to explain it. */
        if ((line.kind == FOLDED_OTHER && !folded_line_has_comma(&line)) ||
            suits_another_separator(&line, separator) ||
            (separator == '\t' && span_find(text, '\t') == SPAN_NOT_FOUND)) {
            survey.others++;
            continue;
        }
        const struct folded_line first = folded_line_parse(line.stack, separator);
        const bool is_pair = first.kind == FOLDED_STACK && first.stack.length;
        const struct folded_line *bare = is_pair || folded_line_has_comma(&first) ? &first : &line;
        lines[survey.stacks++] = (struct surveyed_line){bare->stack, line.weight, bare->is_quoted};
        survey.pairs += is_pair;
        survey.has_semicolon |= span_find(line.stack, ';') != SPAN_NOT_FOUND;
    }
    count_shapes(&survey, lines);
    return survey;
}

struct folded_survey folded_survey(struct span head, bool is_whole) {
    struct folded_survey best = survey_with(head, is_whole, ' ');
    const struct folded_survey by_tabs = survey_with(head, is_whole, '\t');
    if (by_tabs.stacks * 2 > best.stacks && by_tabs.stacks >= by_tabs.others)
        return by_tabs;
    for (const char *separator = ",;|"; *separator && best.others > best.stacks; separator++) {
        const struct folded_survey other = survey_with(head, is_whole, *separator);
        if (other.stacks > best.stacks && other.has_semicolon)
            best = other;
    }
    return best;
}
