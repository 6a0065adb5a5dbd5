#include "formats/stackprof/frames.h"

#include "formats/common/calls/finish.h"

static bool take_number_key(struct json_reader *json, struct span key, uint64_t *number) {
    const struct span whole = key;
    return (span_take_unsigned(&key, 10, number) && !key.length) ||
           json_fail(json, "the key \"%.*s\" is no number", SPAN_QUOTE(whole));
}

static uint32_t function_of(struct ruby_frames *frames, uint64_t id) {
    const uint32_t function = intern(&frames->ids, &id, sizeof id);
    if (function == frames->functions.count)
        VECTOR_PUSH(frames->functions, (struct ruby_function){0});
    return function;
}

static int64_t read_count(struct json_reader *json) {
    int64_t count = 0;
    if (!json_take_null(json) && json_read_integer(json, &count) && count < 0)
        json_fail(json, "a count is negative");
    return MAX(count, 0);
}

static void read_edges(struct ruby_frames *frames, struct json_reader *json, uint32_t caller) {
    uint64_t id = 0;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key) && take_number_key(json, key, &id);) {
        const uint32_t callee = function_of(frames, id);
        VECTOR_PUSH(frames->edges, (struct ruby_edge){caller, callee, read_count(json)});
    }
}

/* Each line has [total, self], or in old dumps only the self. */
static void read_lines(struct ruby_frames *frames, struct json_reader *json) {
    uint64_t line = 0;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key) && take_number_key(json, key, &line);) {
        int64_t self = 0;
        if (json_peek(json) != JSON_ARRAY)
            self = read_count(json);
        else
            for (json_enter(json, JSON_ARRAY); json_next_item(json);)
                self = read_count(json);
        if (self && line <= INT32_MAX)
            VECTOR_PUSH(frames->lines, (struct line_samples){(int32_t)line, self});
    }
}

static uint32_t read_text(struct builder *builder, struct json_reader *json) {
    struct span text;
    return json_take_null(json) || !json_expect(json, JSON_STRING, &text)
               ? 0
               : builder_add_string(builder, text);
}

static void read_function(struct ruby_frames *frames, struct json_reader *json, uint32_t index) {
    struct builder *builder = frames->graph.reader->builder;
    struct ruby_function function = {.first_line = frames->lines.count, .is_described = true};
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "name")) {
            function.frame.name = read_text(builder, json);
        } else if (span_is(key, "file")) {
            function.frame.file = read_text(builder, json);
        } else if (span_is(key, "line")) {
            const int64_t line = read_count(json);
            function.frame.start_line = line <= INT32_MAX ? (int32_t)line : 0;
        } else if (span_is(key, "samples")) {
            function.self = read_count(json);
        } else if (span_is(key, "total_samples")) {
            call_graph_add_total(&frames->graph, index, (int64_t[]){read_count(json)});
        } else if (span_is(key, "edges")) {
            read_edges(frames, json, index);
        } else if (span_is(key, "lines")) {
            read_lines(frames, json);
        } else {
            json_skip(json);
        }
    }
    if (span_is(builder_string(builder, function.frame.file), "<cfunc>"))
        function.frame = (struct frame){.name = function.frame.name, .kind = FRAME_BUILTIN};
    function.end_line = frames->lines.count;
    frames->functions.items[index] = function;
}

void ruby_frames_read(struct ruby_frames *frames, struct json_reader *json) {
    uint64_t id = 0;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key) && take_number_key(json, key, &id);)
        read_function(frames, json, function_of(frames, id));
}

struct ruby_function *ruby_frames_find(const struct ruby_frames *frames, uint64_t id) {
    const uint32_t index = intern_find(&frames->ids, &id, sizeof id);
    return index != INTERN_NONE && frames->functions.items[index].is_described
               ? &frames->functions.items[index]
               : NULL;
}

int32_t ruby_frames_take_line(struct ruby_frames *frames, struct ruby_function *function,
                              int64_t *count) {
    if (function->first_line == function->end_line)
        return 0;
    struct line_samples *next = &frames->lines.items[function->first_line];
    *count = MIN(*count, next->count);
    next->count -= *count;
    function->first_line += !next->count;
    return next->line;
}

uint32_t ruby_frames_at_line(const struct ruby_frames *frames, const struct ruby_function *function,
                             int32_t line) {
    struct frame frame = function->frame;
    frame.line = frame.file ? line : 0;
    return builder_add_frame(frames->graph.reader->builder, frame);
}

bool ruby_frames_add_graph(struct ruby_frames *frames) {
    struct call_graph *graph = &frames->graph;
    for (uint32_t i = 0; i < frames->functions.count; i++) {
        struct ruby_function *function = &frames->functions.items[i];
        if (!function->is_described)
            return error_set(graph->reader->error, "an edge leads to a frame that is not listed");
        call_graph_function(graph, i)->frame = ruby_frames_at_line(frames, function, 0);
        call_graph_function(graph, i)->may_recur = true;
        for (int64_t left = function->self, count = left; left; count = left -= count) {
            const int32_t line = ruby_frames_take_line(frames, function, &count);
            const struct graph_self self = {i, ruby_frames_at_line(frames, function, line)};
            if (!call_graph_add_self(graph, self, &count))
                return false;
        }
    }
    for (size_t i = 0; i < frames->edges.count; i++) {
        const struct ruby_edge *edge = &frames->edges.items[i];
        const struct graph_arc arc = {edge->caller, edge->callee,
                                      graph->functions.items[edge->caller].frame, false};
        call_graph_add_arc(graph, arc, 0, &edge->count);
    }
    return call_graph_finish(graph);
}

void ruby_frames_release(struct ruby_frames *frames) {
    call_graph_release(&frames->graph);
    intern_release(&frames->ids);
    VECTOR_RELEASE(frames->functions);
    VECTOR_RELEASE(frames->lines);
    VECTOR_RELEASE(frames->edges);
}
