#include "formats/trace/threads.h"

struct trace_thread *trace_thread(struct trace *trace, uint32_t pid, uint32_t tid) {
    const uint32_t key[] = {pid, tid};
    const uint32_t index = intern(&trace->thread_keys, key, sizeof key);
    if (index == trace->threads.count)
        VECTOR_PUSH(trace->threads, (struct trace_thread){.pid = pid,
                                                          .tid = tid,
                                                          .last_ns = NO_TIME,
                                                          .sampled_from_ns = INT64_MAX,
                                                          .sampled_until_ns = INT64_MIN});
    return &trace->threads.items[index];
}

static uint32_t either(uint32_t string, uint32_t otherwise) {
    return string ? string : otherwise;
}

uint32_t trace_labels(struct trace *trace, const struct trace_thread *thread, const char *key,
                      uint32_t text) {
    struct builder *builder = trace->reader->builder;
    const struct {
        const char *key;
        uint32_t text;
    } fields[] = {
        {"thread", either(thread->name, either(thread->tid, thread->pid))},
        {"process", either(*id_vector_slot(&trace->process_names, thread->pid), thread->pid)},
        {"tid", thread->tid},
        {"pid", thread->pid},
        {key, text},
    };
    struct label labels[COUNT_OF(fields)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].text)
            labels[count++] = (struct label){.key = builder_add_text(builder, fields[i].key),
                                             .text = fields[i].text};
    return builder_add_labels(builder, labels, count);
}

uint32_t trace_frame(struct trace *trace, struct span name) {
    struct builder *builder = trace->reader->builder;
    const uint32_t string = builder_add_string(builder, name.length ? name : SPAN("(unnamed)"));
    uint32_t *frame = id_vector_slot(&trace->frames, string);
    if (!*frame)
        *frame = builder_add_frame(builder, (struct frame){.name = string});
    return *frame;
}

void trace_cover(struct trace *trace, int64_t start_ns, int64_t end_ns) {
    trace->first_ns = MIN(trace->first_ns, start_ns);
    trace->last_ns = MAX(trace->last_ns, end_ns);
}

static int compare_samples(const void *left, const void *right) {
    const struct trace_sample *a = left;
    const struct trace_sample *b = right;
    return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->order, b->order);
}

bool trace_add_samples(struct trace *trace, uint32_t labels, trace_samples *samples,
                       int64_t end_ns) {
    if (!samples->count)
        return true;
    VECTOR_SORT(*samples, compare_samples);
    end_ns = MAX(end_ns, VECTOR_LAST(*samples).time_ns);
    trace_cover(trace, samples->items[0].time_ns, end_ns);
    for (size_t i = 0; i < samples->count; i++) {
        const struct trace_sample *sample = &samples->items[i];
        int64_t values[TRACE_MOST_TYPES] = {0};
        values[trace->types.samples] = sample->weight;
        values[trace->types.sampled_time] =
            (i + 1 < samples->count ? sample[1].time_ns : end_ns) - sample->time_ns;
        if (!builder_add_sample(trace->reader->builder, sample->stack, labels, sample->time_ns,
                                values, trace->reader->error))
            return false;
    }
    return true;
}
