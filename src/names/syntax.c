#include "names/syntax.h"

#include "base/memory.h"

size_t name_group_length(struct span text, char open, char close) {
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        depth += text.data[i] == open;
        const bool is_arrow = close == '>' && i && text.data[i - 1] == '-';
        if (text.data[i] == close && !is_arrow && --depth == 0)
            return i + 1;
    }
    return 0;
}

size_t name_operator_length(struct span text) {
    if (!span_take_prefix(&text, "operator"))
        return 0;
    size_t length = span_starts_with(text, "()") ? 2 : 0;
    while (length < MIN(text.length, 3) && text.data[length] && strchr("<>=-", text.data[length]))
        length++;
    return strlen("operator") + length;
}

void name_add_without_templates(struct buffer *out, struct span name) {
    const size_t start = out->length;
    while (name.length) {
        const struct span written = span_from(buffer_span(out), start);
        const bool follows_name =
            written.length &&
            (is_name_byte(written.data[written.length - 1]) || span_ends_with(written, "]"));
        const bool after_operator =
            span_ends_with(written, " ") && span_find_text(written, "operator") != SPAN_NOT_FOUND;
        const size_t dropped = name.data[0] == '<' && (follows_name || after_operator)
                                   ? name_group_length(name, '<', '>')
                                   : 0;
        const size_t kept = dropped ? 0 : MAX(name_operator_length(name), 1);
        if (dropped && after_operator)
            buffer_set_length(out, out->length - 1);
        buffer_add(out, span_head(name, kept));
        name = span_from(name, dropped + kept);
    }
}
