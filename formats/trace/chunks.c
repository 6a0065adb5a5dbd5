#include "formats/trace/chunks.h"

#include "formats/trace/members.h"

static struct chunk_place current_place(const struct trace *trace) {
    return (struct chunk_place){.node = trace->v8.nodes.count,
                                .link = trace->v8.links.count,
                                .sample = trace->sample_ids.count,
                                .delta = trace->deltas_ns.count,
                                .line = trace->lines.count};
}

struct trace_chunk chunk_begin(const struct trace *trace) {
    return (struct trace_chunk){
        .first = current_place(trace), .start_ns = NO_TIME, .end_ns = NO_TIME};
}

static void read_lines(struct trace *trace) {
    while (json_next_item(trace->json)) {
        struct span text = member_text(trace->json);
        uint64_t line = 0;
        const bool is_known = span_take_unsigned(&text, 10, &line) && line <= INT32_MAX;
        VECTOR_PUSH(trace->lines, is_known ? (int32_t)line : 0);
    }
}

/* These stand beside "cpuProfile" in a chunk, and inside it in a whole profile. */
static void read_timing(struct trace *trace, struct trace_chunk *chunk, struct span key) {
    struct json_reader *json = trace->json;
    if (span_is(key, "startTime") && json_peek(json) == JSON_NUMBER) {
        chunk->start_ns = member_time_ns(json);
    } else if (span_is(key, "endTime") && json_peek(json) == JSON_NUMBER) {
        chunk->end_ns = member_time_ns(json);
    } else if (span_is(key, "timeDeltas") && json_peek(json) == JSON_ARRAY) {
        json_enter(json, JSON_ARRAY);
        while (json_next_item(json))
            VECTOR_PUSH(trace->deltas_ns, member_time_ns(json));
    } else if (span_is(key, "lines") && json_peek(json) == JSON_ARRAY) {
        json_enter(json, JSON_ARRAY);
        read_lines(trace);
    } else {
        json_skip(json);
    }
}

static void read_profile(struct trace *trace, struct trace_chunk *chunk) {
    struct json_reader *json = trace->json;
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "nodes")) {
            if (member_enter(json, JSON_ARRAY))
                while (json_next_item(json))
                    v8_read_node(&trace->v8);
        } else if (span_is(key, "samples")) {
            if (member_enter(json, JSON_ARRAY))
                for (int64_t id = 0; json_next_item(json) && json_read_integer(json, &id);)
                    VECTOR_PUSH(trace->sample_ids, id);
        } else {
            read_timing(trace, chunk, key);
        }
    }
}

void chunk_read_data(struct trace *trace, struct trace_chunk *chunk) {
    if (!member_enter(trace->json, JSON_OBJECT))
        return;
    for (struct span key; json_next_member(trace->json, &key);) {
        if (!span_is(key, "cpuProfile"))
            read_timing(trace, chunk, key);
        else if (member_enter(trace->json, JSON_OBJECT))
            read_profile(trace, chunk);
    }
}

bool chunk_has_nodes(const struct trace *trace, const struct trace_chunk *chunk) {
    return trace->v8.nodes.count > chunk->first.node;
}

void chunk_keep(struct trace *trace, struct trace_chunk chunk) {
    chunk.end = current_place(trace);
    VECTOR_PUSH(trace->chunks, chunk);
}

void chunk_discard(struct trace *trace, const struct trace_chunk *chunk) {
    trace->v8.nodes.count = chunk->first.node;
    trace->v8.links.count = chunk->first.link;
    trace->sample_ids.count = chunk->first.sample;
    trace->deltas_ns.count = chunk->first.delta;
    trace->lines.count = chunk->first.line;
}
