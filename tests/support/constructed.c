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

/* Appends a string to the table, and returns its index. */
static int add_string(struct buffer *notation, int *string_count, struct span text) {
    buffer_printf(notation, "6'%.*s' ", (int)text.length, text.data);
    return (*string_count)++;
}

static void add_frame(struct buffer *notation, int *string_count, int id, struct span frame) {
    enum { NAME, FILE_NAME, LINE, START, BINARY, ADDRESS, SYMBOL, FIELD_COUNT };
    long values[FIELD_COUNT] = {0};
    for (int i = 0; i < FIELD_COUNT; i++) {
        const struct span field = span_take_until(&frame, '|');
        if (i == LINE || i == START || i == ADDRESS)
            values[i] = strtol(keep(span_copy(field)), NULL, 0);
        else if (field.length)
            values[i] = add_string(notation, string_count, field);
    }
    buffer_printf(notation, "5{1:%d 2:%ld 3:%ld 4:%ld 5:%ld} 4{1:%d 2:%d 3:%ld 4{1:%d 2:%ld}} ", id,
                  values[NAME], values[SYMBOL], values[FILE_NAME], values[START], id,
                  values[BINARY] ? id : 0, values[ADDRESS], id, values[LINE]);
    if (values[BINARY])
        buffer_printf(notation, "3{1:%d 5:%ld 7:1} ", id, values[BINARY]);
}

const char *frames_file(const char *stacks) {
    struct buffer notation = {0};
    buffer_add_text(&notation, "6'' 6'samples' 6'count' 1{1:1 2:2} ");
    int string_count = 3;
    int id = 0;
    for (struct span rest = span_of(stacks); rest.length;) {
        const struct span line = span_take_until(&rest, '\n');
        const size_t space = span_find_last(line, ' ');
        const int root = id + 1;
        for (struct span frames = span_head(line, space); frames.length;)
            add_frame(&notation, &string_count, ++id, span_take_until(&frames, ';'));
        buffer_printf(&notation, "2{2[%.*s] 1[", SPAN_QUOTE(span_from(line, space + 1)));
        for (int location = id; location >= root; location--)
            buffer_printf(&notation, "%d%s", location, location > root ? " " : "");
        buffer_add_text(&notation, "]} ");
    }
    return proto_file("%s", (const char *)keep(buffer_detach(&notation)));
}

const char *comb_file(int depth) {
    return text_file(shell_ok(
        "jq -nc --argjson n %d '{nodes: [range($n + 1) | {id: (. + 1), children: [. + 2 | "
        "select(. <= $n + 1)], callFrame: {functionName: (if . > 0 then \"walk\" else \"(root)\" "
        "end)}}], startTime: 0, endTime: ($n + 1), samples: [range($n) + 2], timeDeltas: "
        "[range($n) | 1]}'",
        depth));
}

const char *txtpb_file(const char *name, const char *edit, const char *scratch_name) {
    const char *path = scratch_path(scratch_name);
    shell_ok("sed '%s' %s.txtpb | protoc-c --encode=pprof.Profile "
             "-I'%s/formats/pprof' pprof.proto | gzip > '%s'",
             edit, name, SOURCE_DIR, path);
    return path;
}
