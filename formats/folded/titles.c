#include "formats/folded/titles.h"

#include "formats/common/folded_line.h"
#include "formats/reader.h"

enum { HEAD_BYTES = 64 << 10, FIRST_YEAR = 1990, LAST_YEAR = 2100 };

static bool has_words(struct span text) {
    return span_take_word(&text).length && text.length;
}

/* Names in code have brackets, or dots and underscores in one word or beside parentheses. */
static bool is_prose(struct span text) {
    const bool may_name_file = has_words(text) && span_find(text, '(') == SPAN_NOT_FOUND;
    for (size_t i = 0; i < text.length; i++)
        if (strchr(may_name_file ? ";<>[]{}$@*`" : ";<>[]{}$@*`._", text.data[i]))
            return false;
    return text.length && span_find_text(text, "::") == SPAN_NOT_FOUND;
}

static bool is_year(struct decimal value) {
    return !value.places && value.digits >= FIRST_YEAR && value.digits <= LAST_YEAR;
}

/* Whether the name comes again, as a root that has callees does. */
static bool recurs(struct span name, struct span rest) {
    return memmem(rest.data, rest.length, name.data, name.length) != NULL;
}

static bool all_have_two_values(struct span body, bool is_whole, char separator) {
    size_t count = 0;
    for (struct span text; sniff_line(&body, is_whole, &text);) {
        const struct folded_line line = folded_line_parse(text, separator);
        if (line.kind == FOLDED_STACK && !folded_line_has_two_values(&line, separator))
            return false;
        count += line.kind == FOLDED_STACK;
    }
    return count > 1;
}

/* The lines before the first that can only be a stack. */
struct preamble {
    struct folded_line lines[TITLE_LINES];
    size_t count;
    struct span body;
};

static bool find_preamble(struct preamble *preamble, struct span head, bool is_whole,
                          char separator) {
    preamble->body = head;
    for (struct span text; sniff_line(&head, is_whole, &text); preamble->body = head) {
        const struct folded_line line = folded_line_parse(text, separator);
        if (line.kind == FOLDED_STACK &&
            (line.status != DECIMAL_EXACT || !is_prose(line.stack) || recurs(line.stack, head) ||
             (preamble->count && !has_words(line.stack)) || !head.length))
            return true;
        if (preamble->count == TITLE_LINES)
            return false;
        preamble->lines[preamble->count++] = line;
    }
    return false;
}

struct titles titles_find(struct span head, bool is_whole, char separator) {
    struct titles titles = {0};
    struct preamble preamble = {0};
    is_whole &= head.length <= HEAD_BYTES;
    if (!find_preamble(&preamble, span_head(head, HEAD_BYTES), is_whole, separator) ||
        !preamble.count)
        return titles;
    const bool is_pair = all_have_two_values(preamble.body, is_whole, separator);
    const bool has_calls = span_find(preamble.body, ';') != SPAN_NOT_FOUND;
    bool is_set_off = false;
    for (size_t i = preamble.count; i--;) {
        const struct folded_line *line = &preamble.lines[i];
        if (line->kind != FOLDED_STACK)
            is_set_off = true;
        else if (is_pair && !is_set_off && folded_line_has_two_values(line, separator))
            continue;
        else if (is_pair || (has_words(line->stack) && (is_set_off || is_year(line->value))))
            titles.lines[i] = TITLE_YES;
        else if (is_set_off || (!i && has_calls && has_words(line->stack)))
            titles.lines[i] = TITLE_PERHAPS;
    }
    return titles;
}
