#include "formats/cpuprofile/call_frame.h"

#include <inttypes.h>

static uint32_t read_text(struct json_reader *json, struct builder *builder) {
    struct span text = SPAN("");
    if (!json_take_null(json))
        json_expect(json, json_peek(json) == JSON_NUMBER ? JSON_NUMBER : JSON_STRING, &text);
    return builder_add_string(builder, text);
}

static int32_t read_position(struct json_reader *json, int first) {
    int64_t number = -1;
    if (!json_take_null(json))
        json_read_integer(json, &number);
    return number < first || number >= INT32_MAX ? 0 : (int32_t)(number - first + 1);
}

void call_frame_read_member(struct call_frame *call, struct span key, int first_line,
                            struct json_reader *json, struct builder *builder) {
    if (span_is(key, "functionName"))
        call->name = read_text(json, builder);
    else if (span_is(key, "url"))
        call->url = read_text(json, builder);
    else if (span_is(key, "scriptId"))
        call->script = read_text(json, builder);
    else if (span_is(key, "lineNumber"))
        call->line = read_position(json, first_line);
    else if (span_is(key, "columnNumber"))
        call->column = read_position(json, first_line);
    else
        json_skip(json);
}

/* A file: URL becomes a path, so that its source can be found. */
static uint32_t add_file(struct builder *builder, uint32_t url) {
    struct span rest = builder_string(builder, url);
    if (!span_starts_with(rest, "file:///"))
        return url;
    span_take_prefix(&rest, "file://");
    struct buffer path = {0};
    while (rest.length) {
        struct span digits = span_head(span_from(rest, 1), 2);
        uint64_t byte = 0;
        const bool is_escape = rest.data[0] == '%' && digits.length == 2 &&
                               span_take_unsigned(&digits, 16, &byte) && !digits.length && byte;
        buffer_add(&path, is_escape ? (struct span){&(char){(char)byte}, 1} : span_head(rest, 1));
        rest = span_from(rest, is_escape ? 3 : 1);
    }
    const uint32_t file = builder_add_string(builder, buffer_span(&path));
    buffer_release(&path);
    return file;
}

/* Functions of one name are one row, so those without a name are named by where they are. */
static uint32_t name_by_place(const struct call_frame *call, uint32_t file,
                              struct builder *builder) {
    struct buffer name = {0};
    buffer_add_text(&name, "(anonymous)");
    if (file || call->line) {
        buffer_add_text(&name, file ? " " : " script");
        buffer_add(&name, builder_string(builder, file ? file : call->script));
    }
    if (call->line)
        buffer_printf(&name, ":%" PRId32, call->line);
    if (call->line && call->column)
        buffer_printf(&name, ":%" PRId32, call->column);
    const uint32_t string = builder_add_string(builder, buffer_span(&name));
    buffer_release(&name);
    return string;
}

struct frame call_frame_describe(const struct call_frame *call, struct builder *builder) {
    const struct span name = builder_string(builder, call->name);
    if (span_is(span_trim(name), "(root)") && !call->url)
        return (struct frame){0};
    const bool is_anonymous =
        !name.length || span_is(name, "(anonymous)") || span_is(name, "(anonymous function)");
    const uint32_t file = add_file(builder, call->url);
    const bool is_runtime =
        span_starts_with(builder_string(builder, file), "node:") || (!file && !is_anonymous);
    return (struct frame){.name = is_anonymous ? name_by_place(call, file, builder) : call->name,
                          .file = file,
                          .line = call->line,
                          .column = call->column,
                          .start_line = call->line,
                          .kind = is_runtime ? FRAME_BUILTIN : FRAME_PLAIN};
}
