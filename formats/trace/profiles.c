#include "formats/trace/profiles.h"

#include "base/pool.h"
#include "formats/trace/threads.h"

/* The chunks of one profile, in order of time. */
struct profile_chunks {
    const struct trace_chunk *first, *end;
    const struct trace_chunk *beginning; /* NULL if that event is lost */
};

static int compare_chunks(const void *left, const void *right) {
    const struct trace_chunk *a = left;
    const struct trace_chunk *b = right;
    if (a->profile != b->profile)
        return COMPARE(a->profile, b->profile);
    return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->order, b->order);
}

/* An id may be used again once its profile has ended. */
static struct profile_chunks chunks_from(const struct trace *trace, size_t index) {
    const struct trace_chunk *first = &trace->chunks.items[index];
    struct profile_chunks chunks = {.first = first, .end = first};
    for (; index < trace->chunks.count && chunks.end->profile == first->profile; index++) {
        if (chunks.end->begins_profile && chunks.beginning)
            break;
        if (chunks.end->begins_profile)
            chunks.beginning = chunks.end;
        chunks.end++;
    }
    return chunks;
}

static size_t count_samples(const struct trace_chunk *chunk) {
    return chunk->end.sample - chunk->first.sample;
}

static void gather_nodes(const struct trace *trace, struct profile_chunks chunks, struct v8 *v8) {
    v8->has_sampled_lines = false;
    for (const struct trace_chunk *chunk = chunks.first; chunk < chunks.end; chunk++) {
        const size_t first = v8->nodes.count;
        for (size_t i = chunk->first.node; i < chunk->end.node; i++) {
            struct v8_node node = trace->v8.nodes.items[i];
            if (node.parent != V8_NO_NODE)
                node.parent = (uint32_t)(first + node.parent - chunk->first.node);
            VECTOR_PUSH(v8->nodes, node);
        }
        for (size_t i = chunk->first.link; i < chunk->end.link; i++)
            VECTOR_PUSH(v8->links, trace->v8.links.items[i]);
        v8->has_sampled_lines |= chunk->end.line > chunk->first.line;
    }
}

static uint32_t stack_of(const struct trace *trace, struct v8 *v8, struct v8_node *node,
                         const struct trace_chunk *chunk, size_t sample) {
    const size_t line = chunk->first.line + sample;
    return line < chunk->end.line
               ? ticks_stack_at_line(&v8->ticks, node->stack, trace->lines.items[line],
                                     trace->reader->builder)
               : v8_next_stack(v8, node);
}

/* Deltas run on from chunk to chunk, in `time_ns`. */
static bool gather_samples(struct trace *trace, struct v8 *v8, const struct trace_chunk *chunk,
                           int64_t *time_ns, trace_samples *samples) {
    const size_t deltas = chunk->end.delta - chunk->first.delta;
    for (size_t i = 0; i < MAX(deltas, count_samples(chunk)); i++) {
        const int64_t delta_ns =
            i < deltas ? trace->deltas_ns.items[chunk->first.delta + i] : NO_TIME;
        *time_ns += delta_ns == NO_TIME ? 0 : delta_ns;
        if (magnitude(*time_ns) > V8_LATEST_NS)
            return error_set(trace->reader->error,
                             "overflow: the time of a CPU profile's sample is out of range");
        if (i >= count_samples(chunk))
            continue;
        struct v8_node *node = v8_find_node(v8, trace->sample_ids.items[chunk->first.sample + i]);
        if (!node) {
            trace->lost_samples++;
            continue;
        }
        trace->untimed_samples += delta_ns == NO_TIME;
        const struct trace_sample sample = {.time_ns = *time_ns,
                                            .weight = 1,
                                            .stack = stack_of(trace, v8, node, chunk, i),
                                            .order = (uint32_t)samples->count};
        VECTOR_PUSH(*samples, sample);
    }
    return true;
}

/* Node runs a second sampler for the trace, beside that of --cpu-prof or the inspector. */
static void check_overlap(struct trace *trace, struct trace_thread *thread, int64_t from_ns,
                          int64_t until_ns) {
    if (from_ns < thread->sampled_until_ns && until_ns > thread->sampled_from_ns)
        builder_note(trace->reader->builder, NOTE_WARNING,
                     "several CPU profiles sampled one thread at once, so its time is counted for "
                     "each; --where profile=ID keeps one, and `profview labels` lists them");
    thread->sampled_from_ns = MIN(thread->sampled_from_ns, from_ns);
    thread->sampled_until_ns = MAX(thread->sampled_until_ns, until_ns);
}

static bool add_samples(struct trace *trace, struct v8 *v8, struct profile_chunks chunks) {
    const struct trace_chunk *beginning = chunks.beginning;
    int64_t time_ns = beginning->start_ns != NO_TIME  ? beginning->start_ns
                      : beginning->time_ns != NO_TIME ? beginning->time_ns
                                                      : 0;
    int64_t end_ns = NO_TIME;
    trace_samples samples = {0};
    bool ok = true;
    for (const struct trace_chunk *chunk = chunks.first; ok && chunk < chunks.end; chunk++) {
        ok = gather_samples(trace, v8, chunk, &time_ns, &samples);
        end_ns = MAX(end_ns, chunk->end_ns);
    }
    struct trace_thread *thread = &trace->threads.items[beginning->thread];
    const uint32_t labels =
        trace_labels(trace, thread, "profile", thread->profiles > 1 ? beginning->id : 0);
    ok = ok && trace_add_samples(trace, labels, &samples, end_ns);
    if (ok && samples.count)
        check_overlap(trace, thread, samples.items[0].time_ns, VECTOR_LAST(samples).time_ns);
    VECTOR_RELEASE(samples);
    return ok;
}

/* The spans and the other profiles are as good without it. */
static bool leave_out(struct trace *trace, struct profile_chunks chunks, const char *reason) {
    size_t count = 0;
    for (const struct trace_chunk *chunk = chunks.first; chunk < chunks.end; chunk++)
        count += count_samples(chunk);
    const uint32_t pid = trace->threads.items[chunks.first->thread].pid;
    return !count || reader_damaged(trace->reader,
                                    "left out a CPU profile of process %.*s, with %zu sample%s: %s",
                                    SPAN_QUOTE(builder_string(trace->reader->builder, pid)), count,
                                    count == 1 ? "" : "s", reason);
}

static bool add_profile(struct trace *trace, struct v8 *v8, struct profile_chunks chunks) {
    if (!chunks.beginning)
        return leave_out(trace, chunks, "the Profile event that begins it is missing");
    gather_nodes(trace, chunks, v8);
    const bool ok = v8_link_nodes(v8) ? add_samples(trace, v8, chunks)
                                      : leave_out(trace, chunks, trace->reader->error->text);
    v8_release_nodes(v8);
    return ok;
}

bool trace_add_profiles(struct trace *trace) {
    struct v8 v8 = {.reader = trace->reader, .ticks = trace->v8.ticks};
    VECTOR_SORT(trace->chunks, compare_chunks);
    bool ok = true;
    for (size_t i = 0; ok && i < trace->chunks.count;) {
        const struct profile_chunks chunks = chunks_from(trace, i);
        ok = task_check(trace->reader->error) && add_profile(trace, &v8, chunks);
        i += (size_t)(chunks.end - chunks.first);
    }
    if (trace->sample_ids.count)
        ticks_add_note(&v8.ticks, trace->lines.count > 0, trace->reader->builder);
    return ok;
}
