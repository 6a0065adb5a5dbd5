/* One profile of a speedscope file, sampled or evented, from JSON to stacks and numbers. */
#include "formats/speedscope/speedscope.h"

#include <inttypes.h>

uint32_t speedscope_read_text(struct speedscope *file) {
    struct span text = SPAN("");
    if (!json_take_null(file->json))
        json_expect(file->json, JSON_STRING, &text);
    return builder_add_string(file->reader->builder, text);
}

bool speedscope_read_number(struct speedscope *file, struct decimal *number) {
    struct span text;
    /* Older exporters of dotnet-trace put some in quotes. */
    const enum json_kind kind = json_peek(file->json) == JSON_STRING ? JSON_STRING : JSON_NUMBER;
    return json_expect(file->json, kind, &text) &&
           (reader_parse_weight(file->reader, text, number) ||
            json_fail(file->json, "%s", file->reader->error->text));
}

void speedscope_put_number(struct speedscope_part *part, struct decimal number) {
    spool_put(&part->numbers, number.digits);
    spool_put(&part->numbers, number.places);
}

uint32_t speedscope_read_frame_index(struct json_reader *json) {
    int64_t index = 0;
    if (json_read_integer(json, &index) && (index < 0 || index >= INT32_MAX))
        json_fail(json, "there is no frame %" PRId64, index);
    return (uint32_t)index;
}

bool speedscope_check_depth(struct speedscope *file, size_t depth) {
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
        while (json_next_item(json) && speedscope_check_depth(file, stack.count + 1))
            VECTOR_PUSH(stack, speedscope_read_frame_index(json));
        spool_put(&part->stacks,
                  builder_add_stack(file->reader->builder, stack.items, stack.count));
    }
    VECTOR_RELEASE(stack);
}

static void read_weights(struct speedscope *file, struct speedscope_part *part) {
    json_enter(file->json, JSON_ARRAY);
    for (struct decimal weight;
         json_next_item(file->json) && speedscope_read_number(file, &weight);)
        speedscope_put_number(part, weight);
}

static void read_times(struct json_reader *json, struct speedscope_part *part) {
    json_enter(json, JSON_ARRAY);
    for (int64_t time_ns = 0; json_next_item(json) && json_read_integer(json, &time_ns);)
        spool_put(&part->saved_times, time_ns);
}

static void read_extension(struct speedscope *file, struct speedscope_part *part) {
    json_enter(file->json, JSON_OBJECT);
    for (struct span key; json_next_member(file->json, &key);) {
        if (span_is(key, "type"))
            part->saved_type = speedscope_read_text(file);
        else if (span_is(key, "unit"))
            part->saved_unit = speedscope_read_text(file);
        else if (span_is(key, "thread"))
            part->saved_thread = speedscope_read_text(file);
        else if (span_is(key, "times"))
            read_times(file->json, part);
        else
            json_skip(file->json);
    }
}

/* Some writers give both kinds of array, and leave those of the other kind empty or null. */
static void read_array(struct speedscope *file, struct speedscope_part *part, struct span key) {
    void (*const read)(struct speedscope *, struct speedscope_part *) =
        span_is(key, "events")    ? speedscope_read_events
        : span_is(key, "samples") ? read_samples
                                  : read_weights;
    const uint64_t before = part->stacks.count + part->numbers.count;
    if (!json_take_null(file->json))
        read(file, part);
    if (part->stacks.count + part->numbers.count == before)
        return;
    if (before && (part->is_evented || read == speedscope_read_events))
        json_fail(file->json, "a profile has \"events\" as well as other events or samples");
    part->is_evented = read == speedscope_read_events;
    file->may_be_dotnet |= part->is_evented;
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
        (void)(json_take_null(file->json) || speedscope_read_number(file, &part->start));
    else if (span_is(key, "endValue"))
        part->has_end = !json_take_null(file->json) && speedscope_read_number(file, &part->end);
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
        if (!spool_check(&part.stacks, error) || !spool_check(&part.numbers, error) ||
            !spool_check(&part.saved_times, error) || !is_added)
            json_fail(file->json, "in the profile \"%.*s\", which ends here: %s",
                      SPAN_QUOTE(builder_string(file->reader->builder, part.name)), error->text);
    }
    spool_release(&part.stacks);
    spool_release(&part.numbers);
    spool_release(&part.saved_times);
    return json_ok(file->json);
}
