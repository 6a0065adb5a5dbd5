#include "formats/firefox/markers.h"

struct payload {
    struct table *allocations; /* NULL if the marker is of another type */
    struct cell size, address, stack, time;
};

/* A marker's stack is a thread of one sample, which refers to the tables of the true thread. */
static void read_stack(struct json_reader *json, struct payload *payload) {
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        if (!span_is(key, "samples")) {
            json_skip(json);
            continue;
        }
        struct table samples = {0};
        table_read(&samples, json);
        payload->stack = column_take(table_column(&samples, FIELD_STACK));
        payload->time = column_take(table_column(&samples, FIELD_TIME));
        table_release(&samples);
    }
}

static struct payload read_payload(struct json_reader *json, struct table *js,
                                   struct table *native) {
    struct payload payload = {0};
    bool may_be_allocation = true;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        const bool is_type = span_is(key, "type");
        const bool is_stack = span_is(key, "stack");
        if (span_is(key, "size")) {
            payload.size = cell_read(json);
        } else if (span_is(key, "memoryAddress")) {
            payload.address = cell_read(json);
        } else if (is_type && json_peek(json) == JSON_STRING) {
            const struct span type = json_next(json).text;
            payload.allocations = span_is(type, "JS allocation")       ? js
                                  : span_is(type, "Native allocation") ? native
                                                                       : NULL;
            may_be_allocation = payload.allocations != NULL;
        } else if (is_stack && may_be_allocation && json_peek(json) == JSON_OBJECT) {
            read_stack(json, &payload);
        } else {
            json_skip(json);
        }
    }
    return payload;
}

/* Whether it was an allocation. Its payload is the only object in a row, wherever that is. */
static bool read_row(struct json_reader *json, struct table *js, struct table *native) {
    struct payload payload = {0};
    json_enter(json, JSON_ARRAY);
    while (json_next_item(json)) {
        if (json_peek(json) == JSON_OBJECT)
            payload = read_payload(json, js, native);
        else
            json_skip(json);
    }
    if (!payload.allocations || payload.size.kind == CELL_NULL)
        return false;
    table_append(payload.allocations, FIELD_STACK, payload.stack);
    table_append(payload.allocations, FIELD_TIME, payload.time);
    table_append(payload.allocations, FIELD_WEIGHT, payload.size);
    table_append(payload.allocations, FIELD_MEMORY_ADDRESS, payload.address);
    return true;
}

uint64_t markers_read(struct json_reader *json, struct table *js_allocations,
                      struct table *native_allocations) {
    uint64_t others = 0;
    if (json_peek(json) != JSON_OBJECT) {
        json_skip(json);
        return 0;
    }
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        if (!span_is(key, "data") || json_peek(json) != JSON_ARRAY) {
            json_skip(json);
            continue;
        }
        for (json_enter(json, JSON_ARRAY); json_next_item(json);)
            others += json_peek(json) == JSON_ARRAY
                          ? !read_row(json, js_allocations, native_allocations)
                          : json_skip(json);
    }
    return others;
}
