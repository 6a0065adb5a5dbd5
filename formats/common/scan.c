#include "formats/common/scan.h"

enum { MOST_TITLE_LINES = 10 };

bool scan_is_number(struct span text, unsigned base) {
    uint64_t value = 0;
    return span_take_unsigned(&text, base, &value) && !text.length;
}

bool scan_address(struct span text, uint64_t *address) {
    return span_take_prefix(&text, "0x") && span_take_unsigned(&text, 16, address) && !text.length;
}

bool scan_token(struct span *rest, const char *token) {
    *rest = span_trim(*rest);
    return span_take_prefix(rest, token);
}

struct span scan_last_word(struct span *rest) {
    const struct span text = span_trim(*rest);
    size_t start = text.length;
    while (start && !is_blank(text.data[start - 1]))
        start--;
    *rest = span_head(text, start);
    return span_from(text, start);
}

size_t scan_leading_spaces(struct span line) {
    size_t count = 0;
    while (count < line.length && line.data[count] == ' ')
        count++;
    return count;
}

struct span scan_without_offset(struct span symbol) {
    const size_t plus = span_find_last(symbol, '+');
    if (plus == SPAN_NOT_FOUND || !plus)
        return symbol;
    const struct span offset = span_from(symbol, plus + 1);
    uint64_t bytes = 0;
    return scan_address(offset, &bytes) || scan_is_number(offset, 10) ? span_head(symbol, plus)
                                                                      : symbol;
}

bool scan_location(struct builder *builder, struct span text, struct frame *frame) {
    const size_t colon = span_find_last(text, ':');
    if (colon == SPAN_NOT_FOUND)
        return false;
    struct span digits = span_from(text, colon + 1);
    uint64_t line = 0;
    if (!span_take_unsigned(&digits, 10, &line) || line > INT32_MAX ||
        (digits.length && !is_blank(digits.data[0])))
        return false;
    const struct span file = span_head(text, colon);
    frame->file = span_is(file, "??") || span_is(file, "?") ? 0 : builder_add_string(builder, file);
    frame->line = (int32_t)line;
    return true;
}

static bool has_content(struct span trimmed) {
    return trimmed.length && trimmed.data[0] != '#';
}

bool scan_has_header(struct span head, bool is_whole, bool (*is_header)(struct span line)) {
    size_t titles = 0;
    for (struct span line; titles <= MOST_TITLE_LINES && sniff_line(&head, is_whole, &line);) {
        line = span_trim(line);
        if (has_content(line) && is_header(line))
            return true;
        titles += has_content(line);
    }
    return false;
}

bool scan_read_header(struct reader *reader, bool (*is_header)(struct span line),
                      const char *example, struct span *header) {
    for (size_t titles = 0; titles <= MOST_TITLE_LINES && input_line(reader->input, header);) {
        *header = span_trim(*header);
        if (!has_content(*header))
            continue;
        if (is_header(*header))
            return true;
        if (!scan_skip(reader, *header, "header of a profile"))
            return false;
        titles++;
    }
    return error_set(reader->error, "none of the first lines is like \"%s\"", example);
}

bool scan_skip(struct reader *reader, struct span line, const char *expected) {
    line = span_trim(line);
    return reader_skip_line(reader, "\"%.*s\" is no %s", SPAN_QUOTE(line), expected);
}

void scan_keep_comment(struct builder *builder, struct span text) {
    text = span_trim(text);
    if (text.length)
        builder_note(builder, NOTE_COMMENT, "%.*s", (int)text.length, text.data);
}

bool scan_add_stack(struct reader *reader, id_vector *frames, uint32_t *node) {
    if (!reader_check_depth(reader, frames->count))
        return false;
    id_vector_reverse(frames);
    *node = builder_add_stack(reader->builder, frames->items, frames->count);
    return true;
}
