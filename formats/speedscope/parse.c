/* One profile of a speedscope file, sampled or evented, from JSON to stacks and numbers. */
#include "formats/speedscope/speedscope.h"

#include <inttypes.h>

uint32_t speedscope_read_text(struct speedscope *file) {
    struct span text = SPAN("");
    if (!json_take_null(file->json))
        json_expect(file->json, JSON_STRING, &text);
    return builder_add_string(file->reader->builder, text);
}

static bool read_number(struct speedscope *file, struct decimal *number) {
    struct span text;
    return json_expect(file->json, JSON_NUMBER, &text) &&
           (reader_parse_weight(file->reader, text, number) ||
            json_fail(file->json, "%s", file->reader->error->text));
}

static void put_number(struct speedscope_part *part, struct decimal number) {
    spool_put(&part->numbers, number.digits);
    spool_put(&part->numbers, number.places);
}

static uint32_t read_frame_index(struct json_reader *json) {
    int64_t index = 0;
    if (json_read_integer(json, &index) && (index < 0 || index >= INT32_MAX))
        json_fail(json, "there is no frame %" PRId64, index);
    return (uint32_t)index;
}

static bool check_depth(struct speedscope *file, size_t depth) {
    return reader_check_depth(file->reader, depth) ||
           json_fail(file->json, "%s", file->reader->error->text);
}

static void read_samples(struct speedscope *file, struct speedscope_part *part) {
    struct json_reader *json = file->json;
    id_vector stack = {0};
    json_enter(json, JSON_ARRAY);
    while (json_next_item(json)) {
        stack.count = 0;
        json_enter(json, JSON_ARRAY);
        while (json_next_item(json) && check_depth(file, stack.count + 1))
            VECTOR_PUSH(stack, read_frame_index(json));
        spool_put(&part->stacks,
                  builder_add_stack(file->reader->builder, stack.items, stack.count));
    }
    VECTOR_RELEASE(stack);
}

static void read_weights(struct speedscope *file, struct speedscope_part *part) {
    json_enter(file->json, JSON_ARRAY);
    for (struct decimal weight; json_next_item(file->json) && read_number(file, &weight);)
        put_number(part, weight);
}

struct event {
    bool opens;
    uint32_t frame;
    struct decimal at;
};

static bool read_event(struct speedscope *file, struct event *event) {
    struct json_reader *json = file->json;
    bool has_type = false;
    bool has_frame = false;
    bool has_time = false;
    json_enter(json, JSON_OBJECT);
    for (struct span key, type; json_next_member(json, &key);) {
        if (span_is(key, "at")) {
            has_time = read_number(file, &event->at);
        } else if (span_is(key, "frame")) {
            event->frame = read_frame_index(json);
            has_frame = true;
        } else if (span_is(key, "type")) {
            json_expect(json, JSON_STRING, &type);
            event->opens = span_is(type, "O");
            has_type = event->opens || span_is(type, "C");
        } else {
            json_skip(json);
        }
    }
    if (!has_type || !has_frame || !has_time)
        json_fail(json, "an event needs \"at\", \"frame\", and a \"type\" of \"O\" or \"C\"");
    return json_ok(json);
}

static void read_events(struct speedscope *file, struct speedscope_part *part) {
    struct json_reader *json = file->json;
    struct builder *builder = file->reader->builder;
    uint32_t node = 0;
    size_t depth = 0;
    json_enter(json, JSON_ARRAY);
    for (struct event event = {0}; json_next_item(json) && read_event(file, &event);) {
        const struct node innermost = builder_profile(builder)->nodes.items[node];
        if (event.opens) {
            check_depth(file, ++depth);
            node = builder_add_child(builder, node, event.frame);
        } else if (!node) {
            json_fail(json, "frame %" PRIu32 " is closed, but none is open", event.frame);
        } else if (innermost.frame != event.frame) {
            json_fail(json, "frame %" PRIu32 " is closed while frame %" PRIu32 " is innermost",
                      event.frame, innermost.frame);
        } else {
            node = innermost.parent;
            depth--;
        }
        spool_put(&part->stacks, node);
        put_number(part, event.at);
    }
}

static void read_extension(struct speedscope *file, struct speedscope_part *part) {
    json_enter(file->json, JSON_OBJECT);
    for (struct span key; json_next_member(file->json, &key);) {
        if (span_is(key, "type"))
            part->saved_type = speedscope_read_text(file);
        else if (span_is(key, "unit"))
            part->saved_unit = speedscope_read_text(file);
        else
            json_skip(file->json);
    }
}

/* Some writers give both kinds of array, and leave those of the other kind empty or null. */
static void read_array(struct speedscope *file, struct speedscope_part *part, struct span key) {
    void (*const read)(struct speedscope *, struct speedscope_part *) =
        span_is(key, "events")    ? read_events
        : span_is(key, "samples") ? read_samples
                                  : read_weights;
    const uint64_t before = part->stacks.count + part->numbers.count;
    if (!json_take_null(file->json))
        read(file, part);
    if (part->stacks.count + part->numbers.count == before)
        return;
    if (before && (part->is_evented || read == read_events))
        json_fail(file->json, "a profile has \"events\" as well as other events or samples");
    part->is_evented = read == read_events;
}

static void read_member(struct speedscope *file, struct speedscope_part *part, struct span key) {
    struct span type;
    if (span_is(key, "events") || span_is(key, "samples") || span_is(key, "weights"))
        read_array(file, part, key);
    else if (span_is(key, "name"))
        part->name = speedscope_read_text(file);
    else if (span_is(key, "unit"))
        part->unit = speedscope_read_text(file);
    else if (span_is(key, "startValue"))
        (void)(json_take_null(file->json) || read_number(file, &part->start));
    else if (span_is(key, "endValue"))
        part->has_end = !json_take_null(file->json) && read_number(file, &part->end);
    else if (span_is(key, SPEEDSCOPE_EXTENSION))
        read_extension(file, part);
    else if (!span_is(key, "type"))
        json_skip(file->json);
    else if (json_expect(file->json, JSON_STRING, &type) && !span_is(type, "sampled") &&
             !span_is(type, "evented"))
        json_fail(file->json, "a profile's type is \"%.*s\", not \"sampled\" or \"evented\"",
                  SPAN_QUOTE(type));
}

bool speedscope_read_part(struct speedscope *file) {
    struct error *error = file->reader->error;
    struct speedscope_part part = {0};
    json_enter(file->json, JSON_OBJECT);
    for (struct span key; json_next_member(file->json, &key);)
        read_member(file, &part, key);
    if (json_ok(file->json)) {
        const bool is_added = speedscope_add_part(file, &part);
        if (!spool_check(&part.stacks, error) || !spool_check(&part.numbers, error) || !is_added)
            json_fail(file->json, "in the profile \"%.*s\", which ends here: %s",
                      SPAN_QUOTE(builder_string(file->reader->builder, part.name)), error->text);
    }
    spool_release(&part.stacks);
    spool_release(&part.numbers);
    return json_ok(file->json);
}
