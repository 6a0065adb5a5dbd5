#include "formats/common/legacy/go_labels.h"

#include "base/text.h"
#include "formats/common/scan.h"

enum { LAST_CHARACTER = 0x10ffff };

/* `rest` follows the backslash. */
static bool take_escape(struct span *rest, struct buffer *out) {
    if (!rest->length)
        return false;
    const char letter = rest->data[0];
    *rest = span_from(*rest, 1);
    const size_t simple = span_find(SPAN("abfnrtv\\\""), letter);
    if (simple != SPAN_NOT_FOUND) {
        buffer_add_byte(out, "\a\b\f\n\r\t\v\\\""[simple]);
        return true;
    }
    const size_t length = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    struct span digits = span_head(*rest, length);
    uint64_t code = 0;
    if (!span_take_unsigned(&digits, 16, &code) || digits.length || code > LAST_CHARACTER)
        return false;
    *rest = span_from(*rest, length);
    if (letter == 'x')
        buffer_add_byte(out, (char)code);
    else
        text_add_character(out, (uint32_t)code);
    return true;
}

static bool take_string(struct builder *builder, struct span *rest, uint32_t *string) {
    struct buffer text = {0};
    bool ok = scan_token(rest, "\"");
    while (ok && !span_take_prefix(rest, "\"")) {
        if (span_take_prefix(rest, "\\")) {
            ok = take_escape(rest, &text);
        } else {
            ok = rest->length > 0;
            buffer_add(&text, span_head(*rest, 1));
            *rest = span_from(*rest, 1);
        }
    }
    *string = builder_add_string(builder, buffer_span(&text));
    buffer_release(&text);
    return ok;
}

bool go_labels_parse(struct builder *builder, struct span text, label_vector *labels) {
    if (!scan_token(&text, "{"))
        return false;
    while (!scan_token(&text, "}")) {
        struct label label = {0};
        if (!take_string(builder, &text, &label.key) || !scan_token(&text, ":") ||
            !take_string(builder, &text, &label.text))
            return false;
        VECTOR_PUSH(*labels, label);
        scan_token(&text, ",");
    }
    return true;
}
