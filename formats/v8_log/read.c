/* V8's log of ticks, as `node --prof-process --preprocess` gives it:
 *
 *     {"code": [{"name": "total /app/cart.js:12:7", "type": "JS"}],
 *      "ticks": [{"tm": 1502, "vm": 0, "s": [CODE, OFFSET, CODE, OFFSET]}]}
 */
#include "base/timestamp.h"
#include "formats/common/json/document.h"
#include "formats/common/json/sniff.h"
#include "formats/common/scan.h"

enum { STATE_COLLECTING = 1 };

struct tick_log {
    struct reader *reader;
    struct json_reader *json;
    struct json_document row;
    id_vector frames; /* by code */
    id_vector stack;
};

static enum confidence sniff_v8_log(struct span head, bool is_whole) {
    static const struct json_clue clues[] = {{"code", "SHARED_LIB"}, {"code", "CPP"}};
    (void)is_whole;
    return json_shows_clue(head, clues, COUNT_OF(clues)) ? CONFIDENCE_CERTAIN : CONFIDENCE_NONE;
}

static struct span text_of(const struct json_value *object, const char *key) {
    const struct json_value *member = json_member(object, key);
    return member ? member->text : SPAN("");
}

static uint32_t add_code(struct builder *builder, const struct json_value *code) {
    struct span name = text_of(code, "name");
    const struct span type = text_of(code, "type");
    struct frame frame = {.kind = span_is(type, "CODE") ? FRAME_BUILTIN : FRAME_PLAIN};
    struct span function = name;
    struct span place = scan_last_word(&function);
    if (!span_take_prefix(&place, "file://") && !span_is(type, "JS"))
        place = SPAN("");
    if (span_is(type, "SHARED_LIB")) {
        frame.mapping = builder_add_mapping(
            builder, (struct mapping){.path = builder_add_string(builder, name)});
        name = SPAN("");
    } else if (scan_location(builder, span_head(place, span_find_last(place, ':')), &frame)) {
        frame.start_line = frame.line;
        frame.line = 0;
        name = span_trim(function).length ? span_trim(function) : SPAN("(anonymous)");
    }
    frame.name = builder_add_string(builder, name);
    return builder_add_frame(builder, frame);
}

/* Codes come leaf first, each with an offset. -1 is a word on the stack that is in no code. */
static bool add_tick(struct tick_log *log, const struct json_value *tick) {
    struct builder *builder = log->reader->builder;
    uint64_t state = 0;
    uint64_t time_us = 0;
    span_take_unsigned((struct span[]){text_of(tick, "vm")}, 10, &state);
    const bool has_time = span_take_unsigned((struct span[]){text_of(tick, "tm")}, 10, &time_us) &&
                          time_us < INT64_MAX / 2 / NANOSECONDS_PER_MICROSECOND;
    log->stack.count = 0;
    if (state == STATE_COLLECTING)
        VECTOR_PUSH(
            log->stack,
            builder_add_frame(
                builder, (struct frame){.name = builder_add_text(builder, "(garbage collector)")}));
    for (const struct json_value *code = json_first(json_member(tick, "s")); code;
         code = json_following(json_following(code))) {
        uint64_t id = 0;
        if (span_is(code->text, "-1"))
            continue;
        if (!span_take_unsigned((struct span[]){code->text}, 10, &id) || id >= log->frames.count)
            return error_set(log->reader->error,
                             "a tick has the code \"%.*s\", which is not listed",
                             SPAN_QUOTE(code->text));
        VECTOR_PUSH(log->stack, log->frames.items[id]);
    }
    uint32_t node = 0;
    return scan_add_stack(log->reader, &log->stack, &node) &&
           builder_add_sample(builder, node, 0,
                              has_time ? (int64_t)time_us * NANOSECONDS_PER_MICROSECOND : NO_TIME,
                              (int64_t[]){1}, log->reader->error);
}

static void read_rows(struct tick_log *log, bool are_ticks) {
    json_enter(log->json, JSON_ARRAY);
    for (const struct json_value *row;
         json_next_item(log->json) && (row = json_document_read(&log->row, log->json));) {
        if (!are_ticks)
            VECTOR_PUSH(log->frames, add_code(log->reader->builder, row));
        else if (!add_tick(log, row))
            json_fail(log->json, "%s", log->reader->error->text);
    }
}

static bool read_v8_log(struct reader *reader) {
    struct tick_log log = {reader, .json = json_reader_new(reader->input, reader->error)};
    builder_add_counter(reader->builder, "samples");
    json_enter(log.json, JSON_OBJECT);
    for (struct span key; json_next_member(log.json, &key);)
        if (span_is(key, "code") || span_is(key, "ticks"))
            read_rows(&log, span_is(key, "ticks"));
        else
            json_skip(log.json);
    const bool ok = json_expect(log.json, JSON_END, NULL);
    json_reader_free(log.json);
    json_document_release(&log.row);
    VECTOR_RELEASE(log.frames);
    VECTOR_RELEASE(log.stack);
    return ok;
}

const struct format format_v8_log = {
    .name = "v8-log",
    .summary = "the ticks of node --prof, after node --prof-process --preprocess",
    .sniff = sniff_v8_log,
    .read = read_v8_log,
};
