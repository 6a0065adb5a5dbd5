#include "formats/trace/events.h"

#include "formats/trace/chunks.h"
#include "formats/trace/members.h"
#include "formats/trace/threads.h"

/* Enough for a path or a function. The names of templates have no end. */
enum { LONGEST_DETAIL = 512 };

/* Its texts are in the trace's buffers. */
struct event {
    char phase; /* 0 if it has none */
    uint32_t pid, tid;
    int64_t time_ns, duration_ns;
    bool has_average;
    struct trace_chunk chunk;
};

static void read_text(struct json_reader *json, struct buffer *text) {
    buffer_clear(text);
    buffer_add(text, member_text(json));
}

static void read_detail(struct trace *trace) {
    const struct span text = member_text(trace->json);
    size_t length = MIN(text.length, LONGEST_DETAIL);
    while (length && length < text.length && (text.data[length] & 0xc0) == 0x80)
        length--;
    buffer_clear(&trace->detail);
    buffer_add(&trace->detail, span_head(text, length));
    if (length < text.length)
        buffer_add_text(&trace->detail, "...");
}

static bool is_named(const struct trace *trace, const char *name) {
    return span_is(buffer_span(&trace->name), name);
}

static bool names_a_chunk(const struct trace *trace) {
    return is_named(trace, "ProfileChunk") || is_named(trace, "Profile") ||
           is_named(trace, "CpuProfile");
}

/* They may come before the members that say what the event is. */
static void read_arguments(struct trace *trace, struct event *event) {
    struct json_reader *json = trace->json;
    if (!member_enter(json, JSON_OBJECT))
        return;
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "name")) {
            read_text(json, &trace->argument);
        } else if (span_is(key, "detail")) {
            read_detail(trace);
        } else if (span_is(key, "data") && (!trace->name.length || names_a_chunk(trace))) {
            chunk_read_data(trace, &event->chunk);
        } else {
            event->has_average |= span_is(key, "avg ms");
            json_skip(json);
        }
    }
}

/* Chrome may write an id as {"local": "0x1"}. */
static void read_scoped_id(struct trace *trace) {
    if (member_enter(trace->json, JSON_OBJECT))
        while (json_next_member(trace->json, NULL))
            read_text(trace->json, &trace->id);
}

static char read_phase(struct json_reader *json) {
    const struct span text = member_text(json);
    return (char)(text.length == 1 ? text.data[0] : text.length ? '?' : 0);
}

static void read_member(struct trace *trace, struct event *event, struct span key) {
    struct json_reader *json = trace->json;
    if (span_is(key, "ph"))
        event->phase = read_phase(json);
    else if (span_is(key, "ts"))
        event->time_ns = member_time_ns(json);
    else if (span_is(key, "dur"))
        event->duration_ns = member_time_ns(json);
    else if (span_is(key, "pid"))
        event->pid = builder_add_string(trace->reader->builder, member_text(json));
    else if (span_is(key, "tid"))
        event->tid = builder_add_string(trace->reader->builder, member_text(json));
    else if (span_is(key, "name"))
        read_text(json, &trace->name);
    else if (span_is(key, "args"))
        read_arguments(trace, event);
    else if (span_is(key, "id"))
        read_text(json, &trace->id);
    else if (span_is(key, "id2"))
        read_scoped_id(trace);
    else
        json_skip(json);
}

void trace_count_malformed(struct trace *trace) {
    if (json_ok(trace->json) && !trace->malformed++)
        trace->first_malformed_line = json_line(trace->json);
}

static uint32_t add_text(struct trace *trace, const struct buffer *text) {
    return text->length ? builder_add_string(trace->reader->builder, buffer_span(text)) : 0;
}

static void add_metadata(struct trace *trace, const struct event *event) {
    if (is_named(trace, "thread_name") && trace->argument.length)
        trace_thread(trace, event->pid, event->tid)->name = add_text(trace, &trace->argument);
    else if (is_named(trace, "process_name") && trace->argument.length)
        *id_vector_slot(&trace->process_names, event->pid) = add_text(trace, &trace->argument);
    else
        trace->has_overflowed |= is_named(trace, "trace_buffer_overflowed");
}

static bool covers(const struct trace_span *outer, const struct trace_span *inner) {
    return outer->start_ns < inner->start_ns && inner->end_ns < outer->end_ns;
}

static void add_span(struct trace *trace, const struct event *event, struct trace_thread *thread) {
    const struct trace_span span = {.start_ns = event->time_ns,
                                    .end_ns = event->time_ns + event->duration_ns,
                                    .frame = trace_frame(trace, buffer_span(&trace->name)),
                                    .detail = add_text(trace, &trace->detail),
                                    .rank = trace->events};
    if (span.end_ns > V8_LATEST_NS) {
        json_fail(trace->json, "overflow: the end of this span is out of range");
        return;
    }
    if (thread->spans.count)
        trace->callers_first +=
            covers(&VECTOR_LAST(thread->spans), &span) - covers(&span, &VECTOR_LAST(thread->spans));
    thread->last_ns = MAX(thread->last_ns, span.end_ns);
    VECTOR_PUSH(thread->spans, span);
}

static void add_edge(struct trace *trace, const struct event *event, struct trace_thread *thread) {
    const uint32_t frame =
        event->phase == 'B' ? trace_frame(trace, buffer_span(&trace->name)) : TRACE_END;
    VECTOR_PUSH(thread->edges, (struct trace_edge){.time_ns = event->time_ns,
                                                   .frame = frame,
                                                   .detail = add_text(trace, &trace->detail),
                                                   .order = trace->events});
}

static enum omission omission_of(char phase) {
    if (strchr("benSTpF", phase))
        return OMITTED_ASYNCHRONOUS;
    return strchr("iIRCstfNODcvV()=", phase) ? OMITTED_TIMELESS : OMITTED_UNKNOWN;
}

/* Clang ends with the sum of each kind of work, on a thread of its own. */
static bool is_summary(const struct trace *trace, const struct event *event) {
    return event->has_average && event->phase == 'X' &&
           span_starts_with(buffer_span(&trace->name), "Total ");
}

static void place_event(struct trace *trace, const struct event *event) {
    const bool is_edge = event->phase == 'B' || event->phase == 'E';
    if (!event->phase || ((is_edge || event->phase == 'X') && event->time_ns == NO_TIME)) {
        trace_count_malformed(trace);
    } else if (event->phase == 'M') {
        add_metadata(trace, event);
    } else if (is_summary(trace, event)) {
        trace->omitted[OMITTED_SUMMARY]++;
    } else {
        struct trace_thread *thread = trace_thread(trace, event->pid, event->tid);
        thread->last_ns = MAX(thread->last_ns, event->time_ns);
        if (is_edge)
            add_edge(trace, event, thread);
        else if (event->phase != 'X')
            trace->omitted[omission_of(event->phase)]++;
        else if (event->duration_ns < 0)
            trace->omitted[OMITTED_UNFINISHED]++;
        else
            add_span(trace, event, thread);
    }
}

/* A whole profile in one event has had several phases. */
static bool is_chunk(const struct trace *trace, const struct event *event) {
    return is_named(trace, "CpuProfile") ? chunk_has_nodes(trace, &event->chunk)
                                         : event->phase == 'P' && names_a_chunk(trace);
}

static void add_chunk(struct trace *trace, struct event *event) {
    struct trace_chunk *chunk = &event->chunk;
    chunk->id = add_text(trace, &trace->id);
    const uint64_t key[] = {event->pid, chunk->id,
                            is_named(trace, "CpuProfile") ? trace->events : 0};
    chunk->profile = intern(&trace->profile_keys, key, sizeof key);
    struct trace_thread *thread = trace_thread(trace, event->pid, event->tid);
    chunk->thread = (uint32_t)(thread - trace->threads.items);
    chunk->begins_profile = !is_named(trace, "ProfileChunk");
    thread->profiles += chunk->begins_profile;
    chunk->time_ns = event->time_ns;
    chunk->order = trace->events;
    chunk_keep(trace, *chunk);
}

void trace_read_event(struct trace *trace) {
    struct json_reader *json = trace->json;
    if (!member_enter(json, JSON_OBJECT)) {
        trace_count_malformed(trace);
        return;
    }
    struct event event = {.time_ns = NO_TIME, .duration_ns = NO_TIME, .chunk = chunk_begin(trace)};
    buffer_clear(&trace->name);
    buffer_clear(&trace->id);
    buffer_clear(&trace->argument);
    buffer_clear(&trace->detail);
    /* Tracers that put a comma after every event end with an empty one. */
    bool is_empty = true;
    for (struct span key; json_next_member(json, &key); is_empty = false)
        read_member(trace, &event, key);
    trace->events++;
    if (json_ok(json) && is_chunk(trace, &event)) {
        add_chunk(trace, &event);
        return;
    }
    chunk_discard(trace, &event.chunk);
    if (json_ok(json) && !is_empty)
        place_event(trace, &event);
}
