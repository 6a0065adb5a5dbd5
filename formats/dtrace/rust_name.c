#include "formats/dtrace/rust_name.h"

#include "base/memory.h"
#include "formats/common/scan.h"

enum { HASH_DIGITS = 16 };

static bool take_escape(struct span *rest, struct buffer *out) {
    static const char *const escapes[][2] = {{"..", "::"},  {"$LT$", "<"}, {"$GT$", ">"},
                                             {"$LP$", "("}, {"$RP$", ")"}, {"$RF$", "&"},
                                             {"$BP$", "*"}, {"$SP$", "@"}, {"$C$", ","}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (span_take_prefix(rest, escapes[i][0])) {
            buffer_add_text(out, escapes[i][1]);
            return true;
        }
    }
    struct span after = *rest;
    uint64_t code = 0;
    if (!span_take_prefix(&after, "$u") || !span_take_unsigned(&after, 16, &code) ||
        !span_take_prefix(&after, "$") || code < ' ' || code > '~')
        return false;
    buffer_add_byte(out, (char)code);
    *rest = after;
    return true;
}

bool rust_name_tidy(struct span symbol, struct buffer *out) {
    symbol = span_head(symbol, span_find_text(symbol, " (.llvm."));
    const size_t suffix_length = strlen("::h") + HASH_DIGITS;
    if (symbol.length <= suffix_length)
        return false;
    struct span hash = span_from(symbol, symbol.length - suffix_length);
    if (!span_take_prefix(&hash, "::h") || !scan_is_number(hash, 16))
        return false;
    for (struct span rest = span_head(symbol, symbol.length - suffix_length); rest.length;) {
        const bool starts_part = rest.data == symbol.data || rest.data[-1] == ':';
        if (starts_part && span_starts_with(rest, "_$"))
            rest = span_from(rest, 1);
        if (!take_escape(&rest, out)) {
            buffer_add_byte(out, rest.data[0]);
            rest = span_from(rest, 1);
        }
    }
    return true;
}
