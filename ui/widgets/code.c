#include "ui/widgets/code.h"

#include "base/text.h"
#include "query/source/syntax.h"

#include <limits.h>

static int indent_of(struct span text) {
    int columns = 0;
    for (size_t i = 0; i < MIN(text.length, LONGEST_SHOWN_BYTES) && is_blank(text.data[i]); i++)
        columns += text.data[i] == '\t' ? TAB_COLS - columns % TAB_COLS : 1;
    return columns;
}

int code_common_indent(const struct listing_line *lines, size_t count) {
    int least = INT_MAX;
    for (size_t i = 0; i < count; i++)
        if (span_trim(span_head(lines[i].text, LONGEST_SHOWN_BYTES)).length)
            least = MIN(least, indent_of(lines[i].text));
    return least == INT_MAX ? 0 : least;
}

static struct style style_of(const struct pen *pen, enum syntax class) {
    static const enum role roles[] = {[SYNTAX_KEYWORD] = ROLE_SYNTAX_KEYWORD,
                                      [SYNTAX_STRING] = ROLE_SYNTAX_STRING,
                                      [SYNTAX_NUMBER] = ROLE_SYNTAX_NUMBER,
                                      [SYNTAX_COMMENT] = ROLE_SYNTAX_COMMENT};
    if (pen->is_selected)
        return (struct style){.attributes = class == SYNTAX_KEYWORD ? ATTRIBUTE_BOLD : 0};
    if (pen->is_match)
        return session_style(pen->session, ROLE_MATCH);
    return class == SYNTAX_PLAIN ? (struct style){0} : session_style(pen->session, roles[class]);
}

void draw_code_line(const struct pen *pen, struct area *row, const struct listing_line *line,
                    int indent) {
    if (!line->text.length)
        return;
    struct buffer text = {0};
    struct buffer classes = {0};
    listing_add_classified(line, &text, &classes);
    size_t start = 0;
    while (start < text.length && text.data[start] == ' ')
        start++;
    area_take_left(row, MAX((int)start - indent, 0));
    const struct span shown = span_from(buffer_span(&text), start);
    struct area ellipsis = area_take_right(row, columns_of(shown) > row->width);
    while (start < text.length) {
        size_t end = start + 1;
        while (end < text.length && classes.data[end] == classes.data[start])
            end++;
        const struct span run = {text.data + start, end - start};
        const struct span fitting = text_head_within(run, (size_t)row->width);
        area_write(row, style_of(pen, (enum syntax)classes.data[start]), fitting);
        start = fitting.length < run.length ? text.length : end;
    }
    area_write(&ellipsis, pen_style(pen, ROLE_FAINT), SPAN("…"));
    buffer_release(&text);
    buffer_release(&classes);
}
