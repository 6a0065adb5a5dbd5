#include "query/source/syntax.h"

#include "base/intern.h"
#include "query/source/languages.h"

#include <stdio.h>

enum { DEEPEST_NESTING = 16, LONGEST_LOOK_AHEAD = 256, LONGEST_RAW_DELIMITER = 16 };

/* Code within a string. */
struct hole {
    const struct quoting *quoting;
    char open, close;
    size_t depth;
};

struct lexer {
    const struct language *language;
    struct intern_table keywords;
    struct span text, rest;
    uint8_t *classes;
    bool follows_value;       /* so a slash divides */
    struct span document_end; /* of the here-document that starts on the next line */
    struct hole holes[DEEPEST_NESTING];
    size_t hole_count;
};

static bool has(const struct lexer *lexer, enum language_trait trait) {
    return lexer->language->traits & trait;
}

/* A byte relative to the next one; a newline beyond either end. */
static char peek(const struct lexer *lexer, ptrdiff_t offset) {
    const ptrdiff_t at = lexer->rest.data - lexer->text.data + offset;
    if (at < 0 || (size_t)at >= lexer->text.length)
        return '\n';
    return lexer->text.data[at];
}

static bool is_at(const struct lexer *lexer, const char *mark) {
    return mark && peek(lexer, 0) == mark[0] && span_starts_with(lexer->rest, mark);
}

static bool take(struct lexer *lexer, size_t length, enum syntax class) {
    length = MIN(length, lexer->rest.length);
    memset(lexer->classes + (lexer->rest.data - lexer->text.data), (int)class, length);
    lexer->rest = span_from(lexer->rest, length);
    return true;
}

/* Up to and with `end`, looked for after `skipped` bytes; else all. */
static bool take_through(struct lexer *lexer, size_t skipped, const char *end, enum syntax class) {
    const size_t at = span_find_text(span_from(lexer->rest, skipped), end);
    return take(lexer, at == SPAN_NOT_FOUND ? SIZE_MAX : skipped + at + strlen(end), class);
}

static bool starts_name(char c) {
    return is_letter(c) || c == '_' || (unsigned char)c >= 0x80;
}

static size_t name_length(struct span text) {
    size_t length = 0;
    while (length < text.length && (starts_name(text.data[length]) || is_digit(text.data[length])))
        length++;
    return length;
}

static bool starts_line(const struct lexer *lexer) {
    ptrdiff_t offset = -1;
    while (is_blank(peek(lexer, offset)))
        offset--;
    return peek(lexer, offset) == '\n';
}

static bool take_comment(struct lexer *lexer) {
    const struct language *language = lexer->language;
    if (is_at(lexer, language->comment_open)) {
        size_t depth = 0;
        do {
            const bool opens = is_at(lexer, language->comment_open) &&
                               (!depth || has(lexer, TRAIT_NESTED_COMMENTS));
            const bool closes = !opens && is_at(lexer, language->comment_close);
            depth = depth + opens - closes;
            take(lexer,
                 opens    ? strlen(language->comment_open)
                 : closes ? strlen(language->comment_close)
                          : 1,
                 SYNTAX_COMMENT);
        } while (depth && lexer->rest.length);
        return true;
    }
    if (has(lexer, TRAIT_LONG_DOC) && is_at(lexer, "=begin") && peek(lexer, -1) == '\n')
        return take_through(lexer, 0, "\n=end", SYNTAX_COMMENT);
    if (!is_at(lexer, language->line_comments[0]) && !is_at(lexer, language->line_comments[1]))
        return false;
    if (has(lexer, TRAIT_SHELL_WORDS) ? !strchr(" \t\n;", peek(lexer, -1))
                                      : has(lexer, TRAIT_TAGS) && is_at(lexer, "#["))
        return false;
    return take(lexer, span_find(lexer->rest, '\n'), SYNTAX_COMMENT);
}

static bool open_hole(struct lexer *lexer, const struct quoting *quoting) {
    for (size_t i = 0; i < COUNT_OF(quoting->holes) && lexer->hole_count < DEEPEST_NESTING; i++) {
        if (!is_at(lexer, quoting->holes[i]))
            continue;
        const bool is_round = strchr(quoting->holes[i], '(') != NULL;
        lexer->holes[lexer->hole_count++] =
            (struct hole){quoting, is_round ? '(' : '{', is_round ? ')' : '}', 1};
        lexer->follows_value = false;
        return take(lexer, strlen(quoting->holes[i]), SYNTAX_STRING);
    }
    return false;
}

/* Up to its end, or to a hole in it. */
static bool take_string_body(struct lexer *lexer, const struct quoting *quoting) {
    lexer->follows_value = true;
    while (lexer->rest.length && (quoting->spans_lines || peek(lexer, 0) != '\n') &&
           !open_hole(lexer, quoting)) {
        const bool closes = is_at(lexer, quoting->close);
        if (closes && has(lexer, TRAIT_NIX) && !quoting->has_escapes &&
            strchr("'$\\", peek(lexer, 2)))
            take(lexer, 3, SYNTAX_STRING);
        else if (closes)
            return take(lexer, strlen(quoting->close), SYNTAX_STRING);
        else if (quoting->has_escapes && peek(lexer, 0) == '\\')
            take(lexer, is_at(lexer, "\\\r\n") ? 3 : 2, SYNTAX_STRING);
        else
            take(lexer, 1, SYNTAX_STRING);
    }
    return true;
}

static bool is_character_literal(const struct lexer *lexer) {
    ptrdiff_t end = 2;
    while (end < 5 && (peek(lexer, end) & 0xc0) == 0x80)
        end++;
    return peek(lexer, 1) == '\\' || peek(lexer, end) == '\'';
}

static bool take_string(struct lexer *lexer) {
    if (has(lexer, TRAIT_LONE_QUOTES) && peek(lexer, 0) == '\'' && !is_character_literal(lexer))
        return take(lexer, 1 + name_length(span_from(lexer->rest, 1)), SYNTAX_PLAIN);
    for (size_t i = 0; i < MOST_QUOTINGS; i++) {
        const struct quoting *quoting = &lexer->language->quotings[i];
        if (is_at(lexer, quoting->open))
            return take(lexer, strlen(quoting->open), SYNTAX_STRING) &&
                   take_string_body(lexer, quoting);
    }
    return false;
}

/* Strings that choose their own end: R"x(...)x" and r#"..."#. `mark` is the letters before. */
static bool take_raw_string(struct lexer *lexer, struct span mark) {
    const struct span after = span_head(span_from(lexer->rest, mark.length), LONGEST_RAW_DELIMITER);
    char end[LONGEST_RAW_DELIMITER + 3];
    size_t length = 0;
    if (has(lexer, TRAIT_CPP_LITERALS) && span_ends_with(mark, "R") &&
        span_starts_with(after, "\"") && span_find(after, '(') != SPAN_NOT_FOUND) {
        length = span_find(after, '(');
        snprintf(end, sizeof end, ")%.*s\"", (int)length - 1, after.data + 1);
    } else if (has(lexer, TRAIT_HASHED_STRINGS) && span_ends_with(mark, "r")) {
        while (length < after.length && after.data[length] == '#')
            length++;
        if (!span_starts_with(span_from(after, length), "\""))
            return false;
        snprintf(end, sizeof end, "\"%.*s", (int)length, after.data);
    } else {
        return false;
    }
    return take_through(lexer, mark.length + length + 1, end, SYNTAX_STRING);
}

static bool take_name(struct lexer *lexer) {
    size_t length = name_length(lexer->rest);
    while ((has(lexer, TRAIT_DASHED_NAMES) && peek(lexer, (ptrdiff_t)length) == '-') ||
           (has(lexer, TRAIT_NIX) && peek(lexer, (ptrdiff_t)length) == '\''))
        length += 1 + name_length(span_from(lexer->rest, length + 1));
    const struct span name = span_head(lexer->rest, length);
    const bool is_member = (peek(lexer, -1) == '.' && peek(lexer, -2) != '.') ||
                           (peek(lexer, -1) == '>' && peek(lexer, -2) == '-');
    const bool is_keyword =
        !is_member && intern_find(&lexer->keywords, name.data, name.length) != INTERN_NONE;
    lexer->follows_value = !is_keyword;
    if (length <= 3 && take_raw_string(lexer, name))
        return true;
    const bool marks_string = has(lexer, TRAIT_STRING_MARKS) && length <= 2 &&
                              strchr("\"'", peek(lexer, (ptrdiff_t)length));
    return take(lexer, length,
                is_keyword     ? SYNTAX_KEYWORD
                : marks_string ? SYNTAX_STRING
                               : SYNTAX_PLAIN);
}

static bool take_number(struct lexer *lexer) {
    const bool is_hex = is_at(lexer, "0x") || is_at(lexer, "0X");
    char next;
    do {
        take(lexer, 1 + name_length(span_from(lexer->rest, 1)), SYNTAX_NUMBER);
        next = peek(lexer, 0);
    } while (next == '\'' ? has(lexer, TRAIT_CPP_LITERALS) && name_length(span_from(lexer->rest, 1))
                          : is_digit(peek(lexer, 1)) &&
                                (next == '.' || ((next == '-' || next == '+') &&
                                                 strchr(is_hex ? "pP" : "eE", peek(lexer, -1)))));
    lexer->follows_value = true;
    return true;
}

/* A slash where a value is due, with another soon after it on the line. */
static bool take_pattern(struct lexer *lexer) {
    if (lexer->follows_value || peek(lexer, -1) == '<')
        return false;
    bool is_in_class = false;
    for (ptrdiff_t at = 1; at < LONGEST_LOOK_AHEAD && peek(lexer, at) != '\n'; at++) {
        const char c = peek(lexer, at);
        if (c == '/' && !is_in_class) {
            const size_t length = (size_t)at + 1;
            lexer->follows_value = true;
            return take(lexer, length + name_length(span_from(lexer->rest, length)), SYNTAX_STRING);
        }
        is_in_class = c == '[' || (is_in_class && c != ']');
        at += c == '\\';
    }
    return false;
}

/* <<END, <<~'END' or PHP's <<<END. Only the shell has them in lower case or after a space, where
 * the others shift. */
static bool take_document_start(struct lexer *lexer) {
    const bool is_shell = has(lexer, TRAIT_SHELL_WORDS);
    struct span rest = span_head(lexer->rest, LONGEST_LOOK_AHEAD);
    if (peek(lexer, -1) == '<' || !span_take_prefix(&rest, has(lexer, TRAIT_TAGS) ? "<<<" : "<<"))
        return false;
    const bool is_marked = span_take_prefix(&rest, "~") || span_take_prefix(&rest, "-");
    if (is_shell)
        rest = span_trim(rest);
    const bool is_quoted = span_take_prefix(&rest, "'") || span_take_prefix(&rest, "\"");
    if (is_shell)
        span_take_prefix(&rest, "\\");
    const struct span word = span_head(rest, name_length(rest));
    const char after = peek(lexer, word.data + word.length - lexer->rest.data);
    if (!word.length || is_digit(word.data[0]) || (is_shell && after == ')') ||
        (!is_shell && !is_marked && !is_quoted && (word.data[0] < 'A' || word.data[0] > 'Z')))
        return false;
    lexer->document_end = word;
    return take(lexer, (size_t)(word.data - lexer->rest.data) + word.length + is_quoted,
                SYNTAX_STRING);
}

static bool take_document(struct lexer *lexer) {
    const struct span end = lexer->document_end;
    lexer->document_end.length = 0;
    for (struct span rest = lexer->rest; rest.length;) {
        const struct span line = span_trim(span_take_until(&rest, '\n'));
        if (has(lexer, TRAIT_TAGS) ? span_equals(span_head(line, name_length(line)), end)
                                   : span_equals(line, end))
            return take(lexer, (size_t)(line.data - lexer->rest.data) + end.length, SYNTAX_STRING);
    }
    return take(lexer, SIZE_MAX, SYNTAX_STRING);
}

static bool take_directive(struct lexer *lexer) {
    take(lexer, 1, SYNTAX_KEYWORD);
    while (is_blank(peek(lexer, 0)))
        take(lexer, 1, SYNTAX_PLAIN);
    const bool names_header = is_at(lexer, "include <");
    take(lexer, name_length(lexer->rest), SYNTAX_KEYWORD);
    return !names_header || (take(lexer, 1, SYNTAX_PLAIN) &&
                             take_string_body(lexer, &(struct quoting){.close = ">"}));
}

static bool take_punctuation(struct lexer *lexer) {
    const char c = peek(lexer, 0);
    struct hole *hole = lexer->hole_count ? &lexer->holes[lexer->hole_count - 1] : NULL;
    if (hole && c == hole->open)
        hole->depth++;
    if (hole && c == hole->close && !--hole->depth) {
        lexer->hole_count--;
        return take(lexer, 1, SYNTAX_STRING) && take_string_body(lexer, hole->quoting);
    }
    lexer->follows_value = strchr(")]}", c) != NULL;
    if (c == '\\' && has(lexer, TRAIT_SHELL_WORDS))
        return take(lexer, 2, SYNTAX_PLAIN);
    if (c != '$' || !has(lexer, TRAIT_SIGILS))
        return take(lexer, 1, SYNTAX_PLAIN);
    const bool is_special = strchr(has(lexer, TRAIT_SHELL_WORDS) ? "#$" : "\"'/", peek(lexer, 1));
    lexer->follows_value = true;
    return take(lexer, 1 + (is_special ? 1 : name_length(span_from(lexer->rest, 1))), SYNTAX_PLAIN);
}

static bool take_token(struct lexer *lexer) {
    const char c = peek(lexer, 0);
    if (c == '\n' && lexer->document_end.length)
        return take_document(lexer);
    if (is_blank(c) || c == '\n')
        return take(lexer, 1, SYNTAX_PLAIN);
    if (starts_name(c))
        return take_name(lexer);
    if (is_digit(c))
        return take_number(lexer);
    if (has(lexer, TRAIT_TAGS) && is_at(lexer, "?>"))
        return take_through(lexer, 0, "<?", SYNTAX_PLAIN);
    return take_comment(lexer) || take_string(lexer) ||
           (c == '#' && has(lexer, TRAIT_DIRECTIVES) && starts_line(lexer) &&
            take_directive(lexer)) ||
           (c == '/' && has(lexer, TRAIT_PATTERNS) && take_pattern(lexer)) ||
           (c == '<' && has(lexer, TRAIT_HERE_DOCUMENTS) && take_document_start(lexer)) ||
           take_punctuation(lexer);
}

uint8_t *syntax_classify(struct span path, struct span text) {
    struct lexer lexer = {language_of(path, text), .text = text, .rest = text};
    if (!lexer.language || !text.length)
        return NULL;
    for (struct span rest = span_of(lexer.language->keywords); rest.length;) {
        const struct span keyword = span_take_word(&rest);
        intern(&lexer.keywords, keyword.data, keyword.length);
    }
    lexer.classes = allocate_zeroed(text.length, 1);
    if (has(&lexer, TRAIT_TAGS))
        take_through(&lexer, 0, "<?", SYNTAX_PLAIN);
    while (lexer.rest.length)
        take_token(&lexer);
    intern_release(&lexer.keywords);
    return lexer.classes;
}
