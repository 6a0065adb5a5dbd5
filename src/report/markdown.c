#include "report/markdown.h"

#include "base/memory.h"
#include "base/text.h"

enum { LONGEST_CODE_BYTES = 200, LONGEST_PROSE_BYTES = 800, LONGEST_LANGUAGE_BYTES = 6 };

static struct buffer safe_within(struct span text, size_t bytes) {
    struct buffer safe = {0};
    text_add_safe(&safe, text);
    if (safe.length > bytes) {
        while (bytes && ((unsigned char)safe.data[bytes] & 0xc0) == 0x80)
            bytes--;
        buffer_set_length(&safe, bytes);
        buffer_add_text(&safe, "...");
    }
    return safe;
}

static size_t longest_backticks(struct span text) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

static void add_backticks(struct buffer *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_add_byte(out, '`');
}

/* A table ends a cell at a bar even inside a code span, so one is escaped there. */
static void add_span(struct buffer *out, struct span safe, bool is_in_table) {
    const size_t longest = longest_backticks(safe);
    add_backticks(out, longest + 1);
    buffer_add_text(out, longest || !safe.length ? " " : "");
    for (size_t i = 0; i < safe.length; i++) {
        if (is_in_table && safe.data[i] == '|')
            buffer_add_text(out, "\\|");
        else if (is_in_table && span_starts_with(span_from(safe, i), "\\|"))
            buffer_add_text(out, "\\ ");
        else
            buffer_add_byte(out, safe.data[i]);
    }
    buffer_add_text(out, longest ? " " : "");
    add_backticks(out, longest + 1);
}

static void add_code(struct buffer *out, struct span text, bool is_in_table) {
    struct buffer safe = safe_within(text, LONGEST_CODE_BYTES);
    add_span(out, buffer_span(&safe), is_in_table);
    buffer_release(&safe);
}

void markdown_add_code(struct buffer *out, struct span text) {
    add_code(out, text, false);
}

void markdown_add_cell_code(struct buffer *out, struct span text) {
    add_code(out, text, true);
}

/* GitHub finds mentions, issues, addresses and emoji after it has undone any escapes. */
static bool would_be_linked(struct span word) {
    static const char *const signs[] = {"@", "#", "://", "www.", "GH-"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_find_text(word, signs[i]) != SPAN_NOT_FOUND)
            return true;
    return span_find(word, ':') != span_find_last(word, ':');
}

/* There a dash, a plus or a number would open a list, and equal signs end a heading. */
static void add_start_of_line(struct buffer *out, struct span *rest) {
    struct span word = *rest;
    word = span_take_until(&word, ' ');
    if (!word.length || would_be_linked(word))
        return;
    const size_t digits = strspn(word.data, "0123456789");
    if (digits < word.length && strchr(digits ? ".)" : "-+=", word.data[digits])) {
        buffer_printf(out, "%.*s\\", (int)digits, word.data);
        *rest = span_from(*rest, digits);
    }
}

void markdown_add_prose(struct buffer *out, struct span text) {
    struct buffer safe = safe_within(text, LONGEST_PROSE_BYTES);
    struct span rest = span_trim(buffer_span(&safe));
    if (!out->length || span_ends_with(buffer_span(out), "\n"))
        add_start_of_line(out, &rest);
    while (rest.length) {
        const struct span word = span_take_until(&rest, ' ');
        const bool is_code = would_be_linked(word);
        if (is_code)
            add_span(out, word, false);
        for (size_t i = 0; !is_code && i < word.length; i++) {
            if (strchr("\\`*_[]<>|~&!$", word.data[i]))
                buffer_add_byte(out, '\\');
            buffer_add_byte(out, word.data[i]);
        }
        buffer_add_text(out, rest.length ? " " : "");
    }
    buffer_release(&safe);
}

/* GitHub knows a language by its files' ending. A few endings would draw the block as a picture. */
static struct span language_of(struct span path) {
    const size_t dot = span_find_last(path, '.');
    const struct span ending = dot == SPAN_NOT_FOUND ? SPAN("") : span_from(path, dot + 1);
    for (size_t i = 0; i < ending.length; i++)
        if (ending.data[i] < 'a' || ending.data[i] > 'z')
            return SPAN("");
    return ending.length > LONGEST_LANGUAGE_BYTES || span_is(ending, "math") ||
                   span_is(ending, "stl")
               ? SPAN("")
               : ending;
}

void markdown_add_block(struct buffer *out, const char *indent, struct span path,
                        struct span line) {
    struct buffer safe = safe_within(line, LONGEST_CODE_BYTES);
    const size_t fence = MAX(longest_backticks(buffer_span(&safe)) + 1, 3);
    buffer_add_text(out, indent);
    add_backticks(out, fence);
    buffer_add(out, language_of(path));
    buffer_printf(out, "\n%s%s\n%s", indent, buffer_text(&safe), indent);
    add_backticks(out, fence);
    buffer_add_byte(out, '\n');
    buffer_release(&safe);
}
