#include "query/source/extent.h"

#include "names/shorten.h"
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

struct line_range source_sampled_range(const struct listing_part *part) {
    struct line_range range = {0};
    for (size_t i = 0; i < part->lines.count; i++) {
        const int32_t number = part->lines.items[i].number;
        if (number && (size_t)number <= part->file->lines.count)
            range = (struct line_range){range.first ? range.first : number, number};
    }
    return range.first ? range : (struct line_range){part->start_line, part->start_line};
}

/* Go's func1 and gowrap2. */
static bool is_numbered_closure(struct span word) {
    if (!span_take_prefix(&word, "func") && !span_take_prefix(&word, "gowrap") &&
        !span_take_prefix(&word, "deferwrap"))
        return false;
    return word.length && is_digit(word.data[0]);
}

struct span source_word_of(struct span function) {
    struct span name = name_without_arguments(function);
    const size_t generic = span_find(name, '[');
    if (generic != SPAN_NOT_FOUND && span_ends_with(name, "]"))
        name.length = generic;
    size_t start = name.length;
    while (start && is_name_byte(name.data[start - 1]))
        start--;
    const struct span word = span_from(name, start);
    const bool is_whole = !start || name.data[start - 1] == '.' || name.data[start - 1] == ':';
    return is_whole && word.length && !is_digit(word.data[0]) && !is_numbered_closure(word)
               ? word
               : SPAN("");
}

bool source_has_word(struct span line, struct span word) {
    for (size_t at = 0; word.length && at + word.length <= line.length; at++) {
        const size_t end = at + word.length;
        if (memcmp(line.data + at, word.data, word.length) == 0 &&
            (!at || !is_name_byte(line.data[at - 1])) &&
            (end == line.length || !is_name_byte(line.data[end])))
            return true;
    }
    return false;
}

bool source_has_call(struct span line, struct span word) {
    char *call = string_format("%.*s(", (int)word.length, word.data);
    const size_t at = span_find_text(line, call);
    free(call);
    return word.length && at != SPAN_NOT_FOUND && (!at || !is_name_byte(line.data[at - 1]));
}

int32_t source_find_start(const struct source_file *file, int32_t line, struct span function) {
    const struct span word = source_word_of(function);
    size_t depth = SIZE_MAX;
    for (int32_t number = line; number >= 1; number--) {
        const struct span text = file->lines.items[number - 1];
        if (says_nothing_of_depth(span_trim(text)) || indentation(text) >= depth)
            continue;
        depth = indentation(text);
        if (source_has_word(text, word) && (number < line || !depth))
            return number;
    }
    return 0;
}

static void add_text(struct listing_part *part) {
    const struct source_file *file = part->file;
    const size_t first = part->lines.items[0].number == 0;
    size_t end = part->lines.count;
    while (end > first && (size_t)part->lines.items[end - 1].number > file->lines.count)
        end--;
    if (end == first && (!part->start_line || (size_t)part->start_line > file->lines.count))
        return;
    const struct line_range extent =
        source_extent(file, part->start_line,
                      end == first ? (struct line_range){part->start_line, part->start_line}
                                   : (struct line_range){part->lines.items[first].number,
                                                         part->lines.items[end - 1].number});
    size_t next = first;
    for (int32_t number = extent.first; number <= extent.last; number++) {
        while (next < end && part->lines.items[next].number < number)
            next++;
        if (next == end || part->lines.items[next].number != number)
            VECTOR_PUSH(part->lines, source_file_line(file, number));
    }
    for (size_t i = first; i < end; i++)
        listing_set_text(&part->lines.items[i], file, part->lines.items[i].number);
    listing_sort_lines(part);
}

void source_add_text(struct listing_part *part) {
    if (listing_has_text(part) && part->lines.count)
        add_text(part);
    for (size_t i = 0; i < part->lines.count; i++)
        part->lines.items[i].numbers[part->shown] = part->lines.items[i].number;
}
