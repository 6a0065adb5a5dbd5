#include "tests/support/constructed.h"

#include <stdio.h>

enum { DEEPEST_MESSAGE = 8, VARINT = 0, BYTES = 2 };

static void add_varint(struct buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        buffer_add_byte(out, (char)(value | 0x80));
    buffer_add_byte(out, (char)value);
}

static void add_sized(struct buffer *out, struct span bytes) {
    add_varint(out, bytes.length);
    buffer_add(out, bytes);
}

static uint64_t take_number(struct span *rest) {
    const bool is_negative = span_take_prefix(rest, "-");
    uint64_t value = 0;
    assert_true(span_take_unsigned(rest, 10, &value));
    return is_negative ? -value : value;
}

static void add_raw(struct buffer *out, struct span digits) {
    for (uint64_t byte = 0; digits.length; digits = span_from(digits, 2)) {
        struct span pair = span_head(digits, 2);
        assert_true(span_take_unsigned(&pair, 16, &byte));
        buffer_add_byte(out, (char)byte);
    }
}

struct span proto_bytes(const char *notation) {
    struct buffer levels[DEEPEST_MESSAGE] = {0};
    struct buffer *out = levels;
    for (struct span rest = span_of(notation); (rest = span_trim(rest)).length;) {
        if (span_take_prefix(&rest, "}") || span_take_prefix(&rest, "]")) {
            assert_true(out > levels);
            add_sized(out - 1, buffer_span(out));
            buffer_release(out--);
            continue;
        }
        if (span_take_prefix(&rest, "x")) {
            add_raw(out, span_take_word(&rest));
            continue;
        }
        const uint64_t number = take_number(&rest);
        if (span_take_prefix(&rest, ":")) {
            add_varint(out, number << 3 | VARINT);
            add_varint(out, take_number(&rest));
        } else if (span_take_prefix(&rest, "'")) {
            add_varint(out, number << 3 | BYTES);
            add_sized(out, span_take_until(&rest, '\''));
        } else if (span_take_prefix(&rest, "{") || span_take_prefix(&rest, "[")) {
            add_varint(out++, number << 3 | BYTES);
            assert_true(out < levels + DEEPEST_MESSAGE);
        } else {
            add_varint(out, number);
        }
    }
    assert_ptr_equal(out, levels);
    const size_t length = levels->length;
    return (struct span){keep(buffer_detach(levels)), length};
}

static const char *new_file(struct span content) {
    static unsigned count;
    return scratch_file(keep(string_format("input%u", ++count)), content);
}

const char *proto_file(const char *format, ...) {
    char *notation = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&notation, format, arguments);
    va_end(arguments);
    if (length < 0)
        memory_exhausted();
    return new_file(proto_bytes(keep(notation)));
}

const char *text_file(const char *text) {
    return new_file(span_of(text));
}

const char *stacks_of(const char *path, const char *options) {
    return shell_ok("profview convert --to folded %s %s | LC_ALL=C sort", path, options);
}

const char *txtpb_file(const char *name, const char *edit, const char *scratch_name) {
    const char *path = scratch_path(scratch_name);
    shell_ok("sed '%s' %s.txtpb | protoc-c --encode=pprof.Profile "
             "-I'%s/formats/pprof' pprof.proto | gzip > '%s'",
             edit, name, SOURCE_DIR, path);
    return path;
}
