#include "workspace/url_text.h"

#include <strings.h>

bool url_has_scheme(const char *text, const char *scheme) {
    const size_t length = strlen(scheme);
    return strncasecmp(text, scheme, length) == 0 && strncmp(text + length, "://", 3) == 0;
}

struct span url_query(const char *text) {
    struct span rest = {text, strcspn(text, "#")};
    span_take_until(&rest, '?');
    return rest;
}

void url_decode(struct buffer *out, struct span text) {
    while (text.length) {
        struct span digits = span_head(span_from(text, 1), 2);
        uint64_t byte = 0;
        const bool is_escape = text.data[0] == '%' && digits.length == 2 &&
                               span_take_unsigned(&digits, 16, &byte) && !digits.length;
        buffer_add_byte(out, (char)(is_escape ? (char)byte : text.data[0]));
        text = span_from(text, is_escape ? 3 : 1);
    }
}

void url_encode(struct buffer *out, struct span text) {
    for (size_t i = 0; i < text.length; i++) {
        if (is_letter(text.data[i]) || is_digit(text.data[i]) || text.data[i] == '_')
            buffer_add_byte(out, text.data[i]);
        else
            buffer_printf(out, "%%%02X", (unsigned char)text.data[i]);
    }
}
