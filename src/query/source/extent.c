#include "query/source/extent.h"

#include "names/syntax.h"

enum { MARGIN_LINES = 5, LONGEST_TAIL_LINES = 200 };

static size_t indentation(struct span line) {
    size_t count = 0;
    while (count < line.length && is_blank(line.data[count]))
        count++;
    return count;
}

static bool is_label(struct span code) {
    size_t length = 0;
    while (length < code.length && is_name_byte(code.data[length]))
        length++;
    return span_is(span_from(code, length), ":");
}

/* Lines that may stand at the left margin in the middle of a function. */
static bool says_nothing_of_depth(struct span code) {
    return !code.length || span_starts_with(code, "#") || span_starts_with(code, "{") ||
           is_label(code) ||
           (span_starts_with(code, ")") &&
            (span_ends_with(code, "{") || span_ends_with(code, ":")));
}

static bool is_closer(struct span code) {
    return span_starts_with(code, "}") || span_is(code, "end");
}

static int32_t find_end(const struct source_file *file, int32_t start_line, int32_t last_sampled) {
    const size_t depth = indentation(file->lines.items[start_line - 1]);
    const int32_t limit =
        (int32_t)MIN(file->lines.count, (size_t)last_sampled + LONGEST_TAIL_LINES);
    int32_t end = last_sampled;
    for (int32_t number = MAX(last_sampled, start_line + 1); number <= limit; number++) {
        const struct span line = file->lines.items[number - 1];
        if (says_nothing_of_depth(span_trim(line)))
            continue;
        if (indentation(line) <= depth)
            return indentation(line) == depth && is_closer(span_trim(line)) ? number : end;
        end = number;
    }
    return end;
}

struct line_range source_extent(const struct source_file *file, int32_t start_line,
                                struct line_range sampled) {
    if (start_line && start_line <= sampled.last)
        return (struct line_range){start_line, find_end(file, start_line, sampled.last)};
    return (struct line_range){
        MAX(sampled.first - MARGIN_LINES, 1),
        (int32_t)MIN((size_t)sampled.last + MARGIN_LINES, file->lines.count)};
}

bool source_is_past_end(const struct source_file *file, int32_t start_line, int32_t line) {
    if ((size_t)line > file->lines.count)
        return true;
    for (int64_t number = (int64_t)start_line + 1; number <= line; number++) {
        const struct span text = file->lines.items[number - 1];
        if (!says_nothing_of_depth(span_trim(text)) &&
            indentation(text) <= indentation(file->lines.items[start_line - 1]))
            return number < line || !is_closer(span_trim(text));
    }
    return false;
}

bool source_mentions(const struct source_file *file, int32_t line, struct span function) {
    size_t start = function.length;
    while (start && is_name_byte(function.data[start - 1]))
        start--;
    if (start == function.length || line < 1 || (size_t)line > file->lines.count)
        return false;
    char *word = span_copy(span_from(function, start));
    const bool found = span_find_text(file->lines.items[line - 1], word) != SPAN_NOT_FOUND;
    free(word);
    return found;
}
