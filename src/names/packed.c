#include "names/packed.h"

#include "base/memory.h"
#include "names/language.h"
#include "names/word_table.h"

/* Takes ":12" off the end. Austin writes -1 for a line that it does not know. */
static bool take_number(struct span *text, int32_t *number) {
    size_t start = text->length;
    while (start && is_digit(text->data[start - 1]))
        start--;
    struct span digits = span_from(*text, start);
    const bool is_negative = start && text->data[start - 1] == '-';
    start -= is_negative;
    uint64_t value = 0;
    if (!start || text->data[start - 1] != ':' || !span_take_unsigned(&digits, 10, &value) ||
        value > INT32_MAX)
        return false;
    *number = is_negative ? 0 : (int32_t)value;
    text->length = start - 1;
    return true;
}

/* Reads "file", "file:line" or "file:line:column", and returns how many numbers it had. */
static int read_place(struct span place, struct unpacked_name *out) {
    int count = take_number(&place, &out->line);
    const int32_t last = out->line;
    if (count && take_number(&place, &out->line)) {
        out->column = last;
        count++;
    }
    out->file = place;
    return count;
}

static bool is_bracketed(struct span file) {
    return span_starts_with(file, "<") && span_ends_with(file, ">");
}

/* py-spy, Austin 2 and others: "work (app/x.py:12)", "work (app/x.py)", "read (libc.so.6)". */
static bool unpack_in_parentheses(struct span name, struct unpacked_name *out) {
    if (!span_ends_with(name, ")"))
        return false;
    size_t open = name.length;
    for (size_t depth = 0; open--;) {
        depth += name.data[open] == ')';
        if (name.data[open] == '(' && --depth == 0)
            break;
    }
    if (open < 2 || open >= name.length || name.data[open - 1] != ' ')
        return false;
    out->function = span_head(name, open - 1);
    const int numbers = read_place(span_from(span_head(name, name.length - 1), open + 1), out);
    if (!numbers && path_is_shared_library(out->file)) {
        out->binary = out->file;
        out->file = SPAN("");
        return true;
    }
    /* A script needs no extension, but "GET (host:80)" and "thread (7)" name none. */
    return language_of_file(out->file) ||
           (numbers && (is_bracketed(out->file) || span_find(out->file, ' ') == SPAN_NOT_FOUND) &&
            (span_find(out->file, '.') == SPAN_NOT_FOUND || is_bracketed(out->file) ||
             span_find(out->file, '/') != SPAN_NOT_FOUND) &&
            span_find(out->file, ':') == SPAN_NOT_FOUND &&
            span_find(out->function, ' ') == SPAN_NOT_FOUND);
}

/* rbspy: "block in total - /app/cart.rb:12", "sleep [c function] - (unknown)". */
static bool unpack_after_dash(struct span name, struct unpacked_name *out) {
    const size_t dash = span_find_text(name, " - ");
    if (dash == SPAN_NOT_FOUND || !dash)
        return false;
    out->function = span_head(name, dash);
    const int numbers = read_place(span_from(name, dash + strlen(" - ")), out);
    if (span_is(out->file, "(unknown)")) {
        out->file = SPAN("");
        return true;
    }
    return language_of_file(out->file) == LANGUAGE_RUBY ||
           (numbers == 1 && span_find(out->file, '/') != SPAN_NOT_FOUND &&
            span_find(out->file, ' ') == SPAN_NOT_FOUND &&
            span_find(out->file, ':') == SPAN_NOT_FOUND);
}

/* Austin 3: "/app/x.py:Cart.total:12", "<frozen runpy>:_run_code:88". */
static bool unpack_between_colons(struct span name, struct unpacked_name *out) {
    if (!take_number(&name, &out->line))
        return false;
    const size_t drive = name.length > 2 && name.data[1] == ':' && name.data[2] == '\\' ? 2 : 0;
    const size_t colon = span_find(span_from(name, drive), ':');
    if (colon == SPAN_NOT_FOUND)
        return false;
    out->file = span_head(name, drive + colon);
    out->function = span_from(name, drive + colon + 1);
    const enum language language = language_of_file(out->file);
    const bool is_script = span_starts_with(out->file, "/") && !language;
    /* In Nix's "default.nix:3:5", what would be the function is a line. */
    return out->function.length && !is_digit(out->function.data[0]) &&
           out->function.data[0] != ':' &&
           (language == LANGUAGE_PYTHON || language == LANGUAGE_C || language == LANGUAGE_HEADER ||
            is_bracketed(out->file) || is_script);
}

/* CPython under perf: "py::Cart.total:/app/x.py". */
static bool unpack_trampoline(struct span name, struct unpacked_name *out) {
    if (!span_take_prefix(&name, "py::"))
        return false;
    out->function = span_take_until(&name, ':');
    out->file = name;
    return out->function.length && name.length && name.data[0] != ':';
}

static const struct word_rule v8_tag_rules[] = {
    {true, "LazyCompile:* Function:* JS:* Script:* Eval:* InterpretedFunction:*"},
};
static struct word_table v8_tags = WORD_TABLE(v8_tag_rules);

/* Both the name and the path may have spaces. */
static size_t find_v8_path(struct span name) {
    static const char *const starts[] = {" /", " file:", " node:", " native "};
    size_t first = SPAN_NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        first = MIN(first, span_find_text(name, starts[i]));
    return first != SPAN_NOT_FOUND ? first : span_find_last(name, ' ');
}

/* Node under perf: "JS:*total /app/cart.js:12:7", where the mark is the compiler's tier. Other
 * tools drop the tag or the mark, and V8 profiles have "(anonymous) /app/cart.js:12:7". */
static bool unpack_v8(struct span name, struct unpacked_name *out) {
    const bool is_anonymous = span_take_prefix(&name, ANONYMOUS " ");
    const bool has_tag = word_table_find(&v8_tags, name) && span_find_text(name, "::") > 20;
    if (has_tag)
        span_take_until(&name, ':');
    const size_t length = name.length;
    while (!is_anonymous && name.length && name.data[0] && strchr("*~^+'", name.data[0]))
        name = span_from(name, 1);
    const bool has_mark = name.length < length;
    const size_t space = is_anonymous ? SPAN_NOT_FOUND : find_v8_path(name);
    out->function = space == SPAN_NOT_FOUND ? SPAN("") : span_head(name, space);
    const int numbers = read_place(span_from(name, space + 1), out);
    out->is_start = true;
    if (has_tag && !numbers && space == SPAN_NOT_FOUND)
        *out = (struct unpacked_name){.function = name, .file = SPAN(""), .binary = SPAN("")};
    if (!out->function.length)
        out->function = SPAN(ANONYMOUS);
    return has_tag || (is_anonymous && numbers) ||
           (numbers > !has_mark && language_of_file(out->file) == LANGUAGE_JAVASCRIPT);
}

bool name_unpack(struct span name, struct unpacked_name *unpacked) {
    static bool (*const forms[])(struct span, struct unpacked_name *) = {
        unpack_in_parentheses, unpack_after_dash, unpack_trampoline, unpack_v8,
        unpack_between_colons};
    if (span_ends_with(name, "_[j]"))
        name.length -= strlen("_[j]");
    if (span_find(name, ' ') == SPAN_NOT_FOUND && span_find(name, ':') == SPAN_NOT_FOUND)
        return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        *unpacked = (struct unpacked_name){.binary = SPAN("")};
        if (forms[i](name, unpacked))
            return true;
    }
    return false;
}
