#include "symbols/spelling.h"

#include "base/memory.h"

/* Takes one descriptor, such as "[I" or "Ljava/util/Map;". */
static bool add_java_type(struct span *rest, struct buffer *out) {
    static const char codes[] = "BCDFIJSZ";
    static const char *const primitives[] = {"byte", "char", "double", "float",
                                             "int",  "long", "short",  "boolean"};
    size_t dimensions = 0;
    while (span_take_prefix(rest, "["))
        dimensions++;
    const char *code = rest->length ? memchr(codes, rest->data[0], COUNT_OF(primitives)) : NULL;
    if (code) {
        buffer_add_text(out, primitives[code - codes]);
        *rest = span_from(*rest, 1);
    } else if (span_take_prefix(rest, "L") && span_find(*rest, ';') != SPAN_NOT_FOUND) {
        const struct span name = span_take_until(rest, ';');
        for (size_t i = 0; i < name.length; i++)
            buffer_add_byte(out, (char)(name.data[i] == '/' ? '.' : name.data[i]));
    } else {
        return false;
    }
    while (dimensions--)
        buffer_add_text(out, "[]");
    return true;
}

/* "Ljava/lang/String;indexOf(II)I" is "java.lang.String.indexOf(int, int)". */
static bool add_java_method(struct span rest, struct buffer *out) {
    if (!add_java_type(&rest, out) || span_find(rest, '(') == SPAN_NOT_FOUND)
        return false;
    buffer_add_byte(out, '.');
    buffer_add(out, span_take_until(&rest, '('));
    buffer_add_byte(out, '(');
    for (const char *separator = ""; !span_starts_with(rest, ")"); separator = ", ") {
        buffer_add_text(out, separator);
        if (!add_java_type(&rest, out))
            return false;
    }
    buffer_add_byte(out, ')');
    return true;
}

/* "camlList__$2b_81" is "List.+_81". */
static void add_ocaml_function(struct span rest, struct buffer *out) {
    while (rest.length) {
        struct span digits = span_head(span_from(rest, 1), 2);
        uint64_t byte = 0;
        if (span_take_prefix(&rest, "__")) {
            buffer_add_byte(out, '.');
            continue;
        }
        const bool is_escape = rest.data[0] == '$' && digits.length == 2 &&
                               span_take_unsigned(&digits, 16, &byte) && !digits.length;
        buffer_add_byte(out, (char)(is_escape ? (char)byte : rest.data[0]));
        rest = span_from(rest, is_escape ? 3 : 1);
    }
}

bool perf_spelling_add(struct span symbol, struct buffer *out) {
    const size_t start = out->length;
    if (span_starts_with(symbol, "L") && add_java_method(symbol, out))
        return true;
    if (out->length > start)
        buffer_set_length(out, start);
    if (!span_take_prefix(&symbol, "caml") || !symbol.length || symbol.data[0] < 'A' ||
        symbol.data[0] > 'Z')
        return false;
    add_ocaml_function(symbol, out);
    return true;
}

uint32_t perf_spelling_of(struct builder *builder, uint32_t symbol) {
    struct buffer name = {0};
    if (builder_metadata(builder)->is_perf_recording &&
        perf_spelling_add(builder_string(builder, symbol), &name))
        symbol = builder_add_string(builder, buffer_span(&name));
    buffer_release(&name);
    return symbol;
}
