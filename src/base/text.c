#include "base/text.h"

#include <wchar.h>

static bool is_surrogate(uint32_t character) {
    return character >= 0xd800 && character <= 0xdfff;
}

uint32_t text_take_character(struct span *rest) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)rest->data;
    const struct span whole = *rest;
    *rest = span_from(whole, 1);
    if (bytes[0] < 0x80)
        return bytes[0];
    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > whole.length)
        return TEXT_INVALID;
    uint32_t character = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return TEXT_INVALID;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    if (character < smallest[length] || character > 0x10ffff || is_surrogate(character))
        return TEXT_INVALID;
    *rest = span_from(whole, length);
    return character;
}

void text_add_character(struct buffer *out, uint32_t character) {
    static const unsigned lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    if (character > 0x10ffff || is_surrogate(character))
        character = 0xfffd;
    unsigned following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    buffer_add_byte(out, (char)(lead[following] | character >> 6 * following));
    while (following--)
        buffer_add_byte(out, (char)(0x80 | (character >> 6 * following & 0x3f)));
}

/* Unicode's Bidi_Control. */
static bool steers_direction(uint32_t character) {
    return character == 0x061c || character == 0x200e || character == 0x200f ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

bool text_is_safe(uint32_t character) {
    if (character < 0xa0)
        return character >= ' ' && character < 0x7f;
    return character != TEXT_INVALID && !steers_direction(character) && character != 0x2028 &&
           character != 0x2029 && character != 0xfffe && character != 0xffff;
}

int text_character_width(uint32_t character) {
    const int width = character < 0x7f ? 1 : wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

enum { ESCAPE_SIZE = 12 };

static size_t escape(char out[ESCAPE_SIZE], uint32_t character, unsigned char first_byte) {
    if (character == '\n' || character == '\t' || character == '\r')
        return (size_t)snprintf(out, ESCAPE_SIZE, "\\%c",
                                character == '\n'   ? 'n'
                                : character == '\t' ? 't'
                                                    : 'r');
    if (character == TEXT_INVALID || character < 0x80)
        return (size_t)snprintf(out, ESCAPE_SIZE, "\\x%02x", first_byte);
    return (size_t)snprintf(out, ESCAPE_SIZE, "\\u%04x", character);
}

void text_add_safe(struct buffer *out, struct span text) {
    const char *unwritten = text.data;
    while (text.length) {
        const char *start = text.data;
        const uint32_t character = text_take_character(&text);
        if (text_is_safe(character))
            continue;
        char escaped[ESCAPE_SIZE];
        buffer_add(out, (struct span){unwritten, (size_t)(start - unwritten)});
        buffer_add(out, (struct span){escaped, escape(escaped, character, (unsigned char)*start)});
        unwritten = text.data;
    }
    buffer_add(out, (struct span){unwritten, (size_t)(text.data - unwritten)});
}

void text_print_safe(FILE *out, struct span text) {
    struct buffer safe = {0};
    text_add_safe(&safe, text);
    fputs(buffer_text(&safe), out);
    buffer_release(&safe);
}

void text_print_xml(FILE *out, struct span text) {
    struct buffer safe = {0};
    text_add_safe(&safe, text);
    for (const char *rest = buffer_text(&safe); *rest;) {
        const size_t plain = strcspn(rest, "<>&\"");
        fwrite(rest, 1, plain, out);
        rest += plain;
        if (*rest)
            fprintf(out, "&#%d;", *rest++);
    }
    buffer_release(&safe);
}

size_t text_width(struct span text) {
    size_t width = 0;
    while (text.length) {
        char escaped[ESCAPE_SIZE];
        const uint32_t character = text_take_character(&text);
        width += text_is_safe(character) ? (size_t)text_character_width(character)
                                         : escape(escaped, character, 0);
    }
    return width;
}

struct span text_head_within(struct span text, size_t columns) {
    struct span rest = text;
    for (struct span next = rest; next.length; rest = next) {
        text_take_character(&next);
        const size_t width = text_width(span_head(rest, rest.length - next.length));
        if (width > columns)
            break;
        columns -= width;
    }
    return span_head(text, text.length - rest.length);
}

void text_add_shell_word(struct buffer *out, struct span word) {
    bool plain = word.length > 0 && word.data[0] != '=';
    for (size_t i = 0; i < word.length; i++) {
        const char c = word.data[i];
        plain &= is_letter(c) || is_digit(c) || (c && strchr("_-+=.,/:@%", c));
    }
    if (plain) {
        buffer_add(out, word);
        return;
    }
    buffer_add_byte(out, '\'');
    while (word.length) {
        const char *start = word.data;
        const uint32_t character = text_take_character(&word);
        const struct span bytes = {start, (size_t)(word.data - start)};
        if (character == '\'') {
            buffer_add_text(out, "'\\''");
        } else if (text_is_safe(character)) {
            buffer_add(out, bytes);
        } else {
            /* Pasting a raw control would act on the terminal. */
            for (size_t i = 0; i < bytes.length; i++)
                buffer_printf(out, "'$'\\%03o''", (unsigned char)bytes.data[i]);
        }
    }
    buffer_add_byte(out, '\'');
}

int text_compare_naturally(const char *a, const char *b) {
    return strverscmp(a, b);
}

void text_add_alternatives(struct buffer *out, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", words[i]);
}
