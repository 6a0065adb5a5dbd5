#include "workspace/source/jvm_text.h"

#include "base/memory.h"

static bool is_word_byte(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static void skip_past(struct span *text, const char *end) {
    const size_t at = span_find_text(*text, end);
    *text = span_from(*text, at == SPAN_NOT_FOUND ? text->length : at + strlen(end));
}

/* A word or one other byte; empty at the end. Comments, strings and Kotlin's backticks are passed.
 */
static struct span take_token(struct span *text) {
    for (;;) {
        if (span_take_prefix(text, "//"))
            skip_past(text, "\n");
        else if (span_take_prefix(text, "/*"))
            skip_past(text, "*/");
        else if (span_take_prefix(text, "\""))
            skip_past(text, "\"");
        else if (text->length && ((unsigned char)text->data[0] <= ' ' || text->data[0] == '`'))
            *text = span_from(*text, 1);
        else
            break;
    }
    size_t length = 0;
    while (length < text->length && is_word_byte(text->data[length]))
        length++;
    const struct span token = span_head(*text, MAX(length, 1));
    *text = span_from(*text, token.length);
    return token;
}

/* Scala may give a package in several clauses, and its "package object" is the last of them. */
void jvm_add_package(struct buffer *out, struct span text) {
    span_take_prefix(&text, "\xef\xbb\xbf");
    struct span token = take_token(&text);
    while (token.length && !span_is(token, "package") && !span_is(token, "import") &&
           !span_is(token, "{"))
        token = take_token(&text);
    while (span_is(token, "package") || span_is(token, ".")) {
        const bool is_clause = span_is(token, "package");
        token = take_token(&text);
        if (is_clause && span_is(token, "object"))
            token = take_token(&text);
        buffer_separate(out, "/");
        buffer_add(out, token);
        token = take_token(&text);
    }
}

bool jvm_declares(struct span text, struct span name) {
    static const char *const keywords[] = {"class",  "interface", "enum",
                                           "record", "object",    "trait"};
    while (text.length) {
        struct span line = span_take_until(&text, '\n');
        if (!line.length || is_blank(line.data[0]))
            continue;
        bool follows_keyword = false;
        for (struct span token; (token = take_token(&line)).length && !span_is(token, "{");) {
            if (follows_keyword && span_equals(token, name))
                return true;
            follows_keyword = false;
            for (size_t i = 0; i < COUNT_OF(keywords); i++)
                follows_keyword |= span_is(token, keywords[i]);
        }
    }
    return false;
}
