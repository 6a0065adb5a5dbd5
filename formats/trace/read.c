/* Chrome's trace events, as clang, Bazel, Node, VizTracer and many others write them. */
#include "formats/common/json/sniff.h"
#include "formats/trace/events.h"
#include "formats/trace/members.h"
#include "formats/trace/profiles.h"
#include "formats/trace/report.h"
#include "formats/trace/spans.h"
#include "formats/trace/stack_frames.h"

static const struct json_clue event_clue = {"ph", NULL};
static const struct json_clue trace_clues[] = {{"traceEvents", NULL}, {"stackFrames", "name"}};

static bool is_event_lines(struct span head) {
    return json_shows_clue(head, &event_clue, 1);
}

static enum confidence sniff_trace(struct span head, bool is_whole) {
    (void)is_whole;
    return json_shows_clue(head, trace_clues, COUNT_OF(trace_clues)) ||
                   json_item_shows_clue(head, &event_clue, 1) || is_event_lines(head)
               ? CONFIDENCE_CERTAIN
               : CONFIDENCE_NONE;
}

enum ending {
    ENDING_PROPER,
    ENDING_OPEN,  /* of the input, between events */
    ENDING_COMMA, /* a comma before the array's end */
    ENDING_BAD,
};

static enum ending read_events(struct trace *trace) {
    struct json_reader *json = trace->json;
    json_enter(json, JSON_ARRAY);
    while (json_ok(json)) {
        if (json_next_item(json))
            trace_read_event(trace);
        else if (json_ok(json))
            return ENDING_PROPER;
        else if (json_was_cut_short(json))
            return ENDING_OPEN;
        else if (json_ended_after_comma(json))
            return ENDING_COMMA;
    }
    return ENDING_BAD;
}

static void read_viztracer_metadata(struct trace *trace) {
    if (!member_enter(trace->json, JSON_OBJECT))
        return;
    for (struct span key; json_next_member(trace->json, &key);) {
        const bool is_overflow = span_is(key, "overflow");
        trace->has_overflowed |= is_overflow && json_peek(trace->json) == JSON_TRUE;
        json_skip(trace->json);
    }
}

static void read_system_events(struct trace *trace) {
    if (member_text(trace->json).length)
        builder_note(trace->reader->builder, NOTE_INFO, "left out the text in systemTraceEvents");
}

/* Only a bare array may be left open. */
static enum ending read_object(struct trace *trace) {
    struct json_reader *json = trace->json;
    bool is_trace = false;
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "traceEvents")) {
            is_trace = true;
            if (read_events(trace) == ENDING_COMMA)
                return ENDING_COMMA;
        } else if (span_is(key, "stackFrames")) {
            is_trace = true;
            trace_read_stack_frames(trace);
        } else if (span_is(key, "samples")) {
            trace_read_samples(trace);
        } else if (span_is(key, "viztracer_metadata")) {
            read_viztracer_metadata(trace);
        } else if (span_is(key, "systemTraceEvents")) {
            read_system_events(trace);
        } else {
            json_skip(json);
        }
    }
    if (!is_trace)
        json_fail(json, "this object has no \"traceEvents\"");
    return json_ok(json) ? ENDING_PROPER : ENDING_BAD;
}

/* Traces may follow one another, as may bare events. */
static bool read_values(struct trace *trace, bool are_events) {
    struct json_reader *json = trace->json;
    enum ending ending = ENDING_PROPER;
    while (ending == ENDING_PROPER && json_peek(json) != JSON_END) {
        if (are_events) {
            trace_read_event(trace);
            ending = json_ok(json) ? ENDING_PROPER : ENDING_BAD;
        } else {
            ending = json_peek(json) == JSON_ARRAY ? read_events(trace) : read_object(trace);
        }
    }
    if (ending != ENDING_BAD)
        return true;
    return json_was_cut_short(json) &&
           reader_cut_short(trace->reader, "the JSON ends inside a value");
}

static void add_types(struct trace *trace) {
    struct builder *builder = trace->reader->builder;
    bool has_spans = false;
    bool has_samples = trace->sample_ids.count > 0;
    for (size_t i = 0; i < trace->threads.count; i++) {
        const struct trace_thread *thread = &trace->threads.items[i];
        has_spans |= thread->spans.count || thread->edges.count;
        has_samples |= thread->samples.count > 0;
    }
    struct trace_types *types = &trace->types;
    if (has_spans || !has_samples) {
        types->calls = builder_add_type(builder, "calls", "count");
        types->time = builder_add_type(builder, "time", "nanoseconds");
        builder_set_timing(builder, types->calls, TIMING_CALLS);
        builder_set_timing(builder, types->time, TIMING_LENGTH);
    }
    if (has_samples) {
        types->samples = builder_add_counter(builder, "samples");
        types->sampled_time = builder_add_type(builder, "sampled_time", "nanoseconds");
        builder_set_counter(builder, types->sampled_time, types->samples);
    }
}

/* Samples name functions where spans may name only phases, so the last type with a value wins. */
static void choose_default_type(struct builder *builder) {
    uint32_t type = (uint32_t)builder_profile(builder)->types.count - 1;
    while (type && !builder_type(builder, type)->total)
        type--;
    if (builder_type(builder, type)->total)
        builder_metadata(builder)->default_type = builder_type(builder, type)->name;
}

static bool build_profile(struct trace *trace) {
    add_types(trace);
    bool ok = trace_add_profiles(trace);
    for (size_t i = 0; ok && i < trace->threads.count; i++)
        ok = trace_add_thread_samples(trace, &trace->threads.items[i]) &&
             trace_add_spans(trace, &trace->threads.items[i]);
    if (trace->first_ns <= trace->last_ns) {
        struct metadata *metadata = builder_metadata(trace->reader->builder);
        metadata->start_ns = trace->first_ns >= V8_EARLIEST_DATE_NS ? trace->first_ns : 0;
        metadata->duration_ns = trace->last_ns - trace->first_ns;
    }
    choose_default_type(trace->reader->builder);
    return ok && trace_report(trace);
}

static void release(struct trace *trace) {
    json_reader_free(trace->json);
    buffer_release(&trace->name);
    buffer_release(&trace->id);
    buffer_release(&trace->argument);
    buffer_release(&trace->detail);
    for (size_t i = 0; i < trace->threads.count; i++) {
        VECTOR_RELEASE(trace->threads.items[i].spans);
        VECTOR_RELEASE(trace->threads.items[i].edges);
        VECTOR_RELEASE(trace->threads.items[i].samples);
    }
    VECTOR_RELEASE(trace->threads);
    intern_release(&trace->thread_keys);
    VECTOR_RELEASE(trace->process_names);
    VECTOR_RELEASE(trace->frames);
    v8_release_nodes(&trace->v8);
    VECTOR_RELEASE(trace->v8.ticks.lines);
    VECTOR_RELEASE(trace->chunks);
    VECTOR_RELEASE(trace->sample_ids);
    VECTOR_RELEASE(trace->deltas_ns);
    VECTOR_RELEASE(trace->lines);
    intern_release(&trace->profile_keys);
    intern_release(&trace->stack_frame_keys);
    VECTOR_RELEASE(trace->stack_frames);
}

static bool read_trace(struct reader *reader) {
    const bool are_events = is_event_lines(reader->input->unread);
    struct json_reader *json = json_reader_new(reader->input, reader->error);
    struct trace trace = {.reader = reader,
                          .json = json,
                          .v8 = {.reader = reader, .json = json},
                          .first_ns = INT64_MAX,
                          .last_ns = INT64_MIN};
    const bool ok = read_values(&trace, are_events) && build_profile(&trace);
    release(&trace);
    return ok;
}

const struct format format_trace = {
    .name = "trace-events",
    .summary = "Chrome's trace events: clang, Bazel, Node, VizTracer, DevTools",
    .sniff = sniff_trace,
    .read = read_trace,
};
