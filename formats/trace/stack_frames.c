#include "formats/trace/stack_frames.h"

#include "formats/trace/events.h"
#include "formats/trace/members.h"
#include "formats/trace/threads.h"

#define NO_KEY UINT32_MAX
/* For the stack of a frame that is undefined or its own ancestor, or lies below such a frame. */
#define NO_STACK UINT32_MAX

static uint32_t key_of(struct trace *trace, struct span id) {
    if (!id.length)
        return NO_KEY;
    const uint32_t key = intern(&trace->stack_frame_keys, id.data, id.length);
    if (key == trace->stack_frames.count)
        VECTOR_PUSH(trace->stack_frames, (struct stack_frame){0});
    return key;
}

static int64_t read_weight(struct json_reader *json) {
    struct decimal weight;
    const bool is_whole = decimal_parse(member_text(json), &weight) == DECIMAL_EXACT;
    return is_whole && !weight.places ? weight.digits : -1;
}

static void read_sample(struct trace *trace) {
    struct json_reader *json = trace->json;
    struct trace_sample sample = {.time_ns = NO_TIME, .weight = 1, .stack = NO_KEY};
    uint32_t pid = 0;
    uint32_t tid = 0;
    const bool is_object = member_enter(json, JSON_OBJECT);
    for (struct span key; is_object && json_next_member(json, &key);) {
        if (span_is(key, "ts"))
            sample.time_ns = member_time_ns(json);
        else if (span_is(key, "sf"))
            sample.stack = key_of(trace, member_text(json));
        else if (span_is(key, "weight"))
            sample.weight = read_weight(json);
        else if (span_is(key, "pid"))
            pid = builder_add_string(trace->reader->builder, member_text(json));
        else if (span_is(key, "tid"))
            tid = builder_add_string(trace->reader->builder, member_text(json));
        else
            json_skip(json);
    }
    if (!json_ok(json) || sample.time_ns == NO_TIME || sample.stack == NO_KEY ||
        sample.weight < 0) {
        trace_count_malformed(trace);
        return;
    }
    struct trace_thread *thread = trace_thread(trace, pid, tid);
    sample.order = (uint32_t)thread->samples.count;
    VECTOR_PUSH(thread->samples, sample);
}

void trace_read_samples(struct trace *trace) {
    if (member_enter(trace->json, JSON_ARRAY))
        while (json_next_item(trace->json))
            read_sample(trace);
}

static void read_stack_frame(struct trace *trace, uint32_t key) {
    struct json_reader *json = trace->json;
    if (!member_enter(json, JSON_OBJECT))
        return;
    struct stack_frame frame = {0};
    for (struct span member; json_next_member(json, &member);) {
        if (span_is(member, "name"))
            frame.frame = trace_frame(trace, member_text(json));
        else if (span_is(member, "parent"))
            frame.parent_plus_one = key_of(trace, member_text(json)) + 1;
        else
            json_skip(json);
    }
    if (!frame.frame)
        frame.frame = trace_frame(trace, SPAN(""));
    if (json_ok(json) && key != NO_KEY)
        trace->stack_frames.items[key] = frame;
}

void trace_read_stack_frames(struct trace *trace) {
    if (member_enter(trace->json, JSON_OBJECT))
        for (struct span id; json_next_member(trace->json, &id);)
            read_stack_frame(trace, key_of(trace, id));
}

/* Climbs to the nearest frame that has been seen, and extends its stack on the way back. */
static uint32_t find_stack(struct trace *trace, uint32_t key, id_vector *climbed) {
    struct stack_frame *frames = trace->stack_frames.items;
    for (; key != NO_KEY && !frames[key].stack; key = frames[key].parent_plus_one - 1) {
        frames[key].stack = NO_STACK;
        VECTOR_PUSH(*climbed, key);
    }
    uint32_t stack = key == NO_KEY ? 0 : frames[key].stack;
    while (climbed->count) {
        struct stack_frame *frame = &frames[climbed->items[--climbed->count]];
        frame->depth = frame->parent_plus_one ? frames[frame->parent_plus_one - 1].depth + 1 : 1;
        stack = stack == NO_STACK || !frame->frame
                    ? NO_STACK
                    : builder_add_child(trace->reader->builder, stack, frame->frame);
        frame->stack = stack;
    }
    return stack;
}

bool trace_add_thread_samples(struct trace *trace, struct trace_thread *thread) {
    if (!thread->samples.count)
        return true;
    id_vector climbed = {0};
    size_t kept = 0;
    uint32_t depth = 0;
    for (size_t i = 0; i < thread->samples.count; i++) {
        struct trace_sample sample = thread->samples.items[i];
        const struct stack_frame *leaf = &trace->stack_frames.items[sample.stack];
        sample.stack = find_stack(trace, sample.stack, &climbed);
        depth = MAX(depth, leaf->depth);
        if (sample.stack != NO_STACK)
            thread->samples.items[kept++] = sample;
    }
    VECTOR_RELEASE(climbed);
    trace->lost_samples += thread->samples.count - kept;
    thread->samples.count = kept;
    return reader_check_depth(trace->reader, depth) &&
           trace_add_samples(trace, trace_labels(trace, thread, NULL, 0), &thread->samples,
                             NO_TIME);
}
