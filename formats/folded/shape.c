#include "formats/folded/shape.h"

#include "base/memory.h"

enum { MOST_PLAIN_WORDS = 4, JUDGED_BYTES = 256 };

static bool has_any(struct span text, const char *bytes) {
    for (; *bytes; bytes++)
        if (span_find(text, *bytes) != SPAN_NOT_FOUND)
            return true;
    return false;
}

static bool has_code_marks(struct span text) {
    if (span_starts_with(text, "[")) /* a log's tag */
        span_take_until(&text, ']');
    return has_any(text, "(<[{$`") || span_find_text(text, "::") != SPAN_NOT_FOUND;
}

bool shape_is_phrase(struct span text) {
    return span_find(text, ' ') != SPAN_NOT_FOUND && !has_code_marks(text);
}

/* In `form`, 9 stands for any digit. */
static bool has_form(struct span text, const char *form) {
    for (size_t start = 0; start + strlen(form) <= text.length; start++) {
        const char *at = text.data + start;
        const char *wanted = form;
        while (*wanted && (*wanted == '9' ? is_digit(*at) : *at == *wanted)) {
            wanted++;
            at++;
        }
        if (!*wanted)
            return true;
    }
    return false;
}

static bool has_time_stamp(struct span text) {
    return has_form(text, "9999-99-99") || has_form(text, "9/99/99") ||
           has_form(text, "99.99.9999") || has_form(text, "99:99:99 ") ||
           has_form(text, " 99:99:99") || has_form(text, "99:99:99.") ||
           has_form(text, "99:99:99]") || has_form(text, "9.999999]");
}

/* Such as 12, -0.5, 1,500, 12:30 or 75%. */
static bool is_figure(struct span word) {
    for (size_t i = 0; i < word.length; i++)
        if (!is_digit(word.data[i]) && !strchr("+-.,:%", word.data[i]))
            return false;
    return has_form(word, "9");
}

static bool is_log_level(struct span word) {
    static const char *const levels[] = {"TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"};
    span_take_prefix(&word, "[");
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (span_take_prefix(&word, levels[i]))
            return !word.length || span_starts_with(word, "ING") || strchr(":]", word.data[0]);
    return false;
}

static bool has_columns(struct span frame) {
    return has_any(frame, "\t") || span_find_text(frame, "  ") != SPAN_NOT_FOUND ||
           span_find_text(frame, " | ") != SPAN_NOT_FOUND;
}

static bool is_record(struct span frame) {
    size_t words = 0;
    bool has_figure = false;
    bool has_figure_at_end = false;
    struct span rest = frame;
    for (struct span word; (word = span_take_word(&rest)).length; words++) {
        has_figure_at_end = is_figure(word);
        has_figure |= has_figure_at_end;
        if ((!words && has_figure_at_end) || (rest.length && is_log_level(word)))
            return true;
    }
    if (has_figure_at_end || has_columns(frame) || has_time_stamp(frame) ||
        span_ends_with(frame, ":") || span_ends_with(frame, " =") ||
        span_find_text(frame, "=\"") != SPAN_NOT_FOUND)
        return true;
    return shape_is_phrase(frame) &&
           (words > MOST_PLAIN_WORDS || has_figure || has_any(frame, "=,\""));
}

/* Whether the separator also parts the stack, outside brackets, into cells. */
static bool has_cells(struct span stack, char separator) {
    size_t depth = 0;
    for (size_t i = 0; i < stack.length; i++) {
        const char c = stack.data[i];
        if (c == separator && !depth)
            return true;
        depth += c == '(' || c == '<' || c == '[';
        depth -= depth && (c == ')' || c == '>' || c == ']');
    }
    return false;
}

static bool has_tight_semicolon(struct span stack) {
    for (span_take_until(&stack, ';'); stack.length; span_take_until(&stack, ';'))
        if (!is_blank(stack.data[0]))
            return true;
    return false;
}

/* A root may be a process's id, a time, or a command line, but a log's line starts with more. */
static bool starts_log_line(struct span root, char separator) {
    if (separator == ';')
        return has_time_stamp(root);
    struct span rest = root;
    const struct span first = span_take_word(&rest);
    span_take_word(&rest);
    return span_trim(rest).length && !span_is(first, "process") &&
           (has_time_stamp(root) || is_log_level(first));
}

enum shape shape_of(struct span stack, char separator) {
    const bool is_marked = span_take_prefix(&stack, ";");
    const struct span root = span_head(stack, MIN(span_find(stack, ';'), JUDGED_BYTES));
    if (separator != ' ' && separator != ';' && has_cells(stack, separator))
        return SHAPE_RECORD;
    if (is_marked || has_tight_semicolon(stack))
        return !is_marked && starts_log_line(root, separator) ? SHAPE_RECORD : SHAPE_CALLS;
    for (stack = span_head(stack, JUDGED_BYTES); stack.length;)
        if (is_record(span_trim(span_take_until(&stack, ';'))))
            return SHAPE_RECORD;
    return SHAPE_NAME;
}
