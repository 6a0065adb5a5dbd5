#include "formats/trace/spans.h"

#include "base/pool.h"
#include "formats/trace/threads.h"

/* When a span ends before those under it, they all get new stacks. So that this cannot take
 * quadratic time, one that has more than this many under it stays until it has fewer. */
enum { MOST_OUTLIVING = 32 };

enum { SPANS_BETWEEN_CHECKS = 1 << 16 };

struct open_span {
    const struct trace_span *span;
    int64_t earliest_end_ns; /* of it and the spans around it */
    uint32_t stack;
    uint32_t labels;
    bool is_counted;
};

struct sweep {
    struct trace *trace;
    const struct trace_thread *thread;
    VECTOR(struct open_span) open; /* outermost first */
    int64_t now_ns;
    uint32_t labels; /* without a detail */
};

static int compare_edges(const void *left, const void *right) {
    const struct trace_edge *a = left;
    const struct trace_edge *b = right;
    return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns) : COMPARE(a->order, b->order);
}

static int compare_spans(const void *left, const void *right) {
    const struct trace_span *a = left;
    const struct trace_span *b = right;
    if (a->start_ns != b->start_ns)
        return COMPARE(a->start_ns, b->start_ns);
    return a->end_ns != b->end_ns ? COMPARE(b->end_ns, a->end_ns) : COMPARE(a->rank, b->rank);
}

/* Chrome and Node write a span when it begins; clang, Bazel and VizTracer when it ends. */
static bool writes_callers_first(const struct trace *trace) {
    return trace->callers_first > 0;
}

static uint64_t rank_of(const struct trace *trace, uint64_t begin_order, uint64_t end_order) {
    return writes_callers_first(trace) ? begin_order : UINT64_MAX - end_order;
}

static void add_pair(const struct trace *trace, struct trace_thread *thread,
                     const struct trace_edge *begin, const struct trace_edge *end) {
    VECTOR_PUSH(thread->spans,
                (struct trace_span){.start_ns = begin->time_ns,
                                    .end_ns = end->time_ns,
                                    .frame = begin->frame,
                                    .detail = begin->detail ? begin->detail : end->detail,
                                    .rank = rank_of(trace, begin->order, end->order)});
}

static void pair_edges(struct trace *trace, struct trace_thread *thread) {
    VECTOR_SORT(thread->edges, compare_edges);
    /* The open beginnings are stacked in the places that have been passed. */
    struct trace_edge *edges = thread->edges.items;
    size_t depth = 0;
    for (size_t i = 0; i < thread->edges.count; i++) {
        if (edges[i].frame != TRACE_END)
            edges[depth++] = edges[i];
        else if (depth)
            add_pair(trace, thread, &edges[--depth], &edges[i]);
        else
            trace->omitted[OMITTED_END]++;
    }
    trace->unclosed += depth;
    for (struct trace_edge end = {.time_ns = thread->last_ns, .order = trace->events}; depth;) {
        end.order++;
        add_pair(trace, thread, &edges[--depth], &end);
    }
    VECTOR_RELEASE(thread->edges);
}

/* Gives the time up to `until_ns` to the innermost span. */
static bool advance(struct sweep *sweep, int64_t until_ns) {
    const int64_t start_ns = sweep->now_ns;
    sweep->now_ns = MAX(start_ns, until_ns);
    if (!sweep->open.count)
        return true;
    struct open_span *innermost = &VECTOR_LAST(sweep->open);
    if (innermost->is_counted && sweep->now_ns == start_ns)
        return true;
    const struct trace *trace = sweep->trace;
    int64_t values[TRACE_MOST_TYPES] = {0};
    values[trace->types.time] = sweep->now_ns - start_ns;
    values[trace->types.calls] = !innermost->is_counted;
    innermost->is_counted = true;
    return builder_add_sample(trace->reader->builder, innermost->stack, innermost->labels, start_ns,
                              values, trace->reader->error);
}

/* Puts the span at `depth` under the one before it. */
static void hang(struct sweep *sweep, size_t depth) {
    struct open_span *open = &sweep->open.items[depth];
    open->stack = builder_add_child(sweep->trace->reader->builder, depth ? open[-1].stack : 0,
                                    open->span->frame);
    open->earliest_end_ns = MIN(open->span->end_ns, depth ? open[-1].earliest_end_ns : INT64_MAX);
}

/* The depth of the open span that ends next. Where spans nest, that is the innermost. */
static size_t next_to_end(const struct sweep *sweep) {
    const struct open_span *open = sweep->open.items;
    const size_t innermost = sweep->open.count - 1;
    size_t next = innermost;
    for (size_t depth = innermost; depth && innermost - depth < MOST_OUTLIVING &&
                                   open[depth - 1].earliest_end_ns < open[next].span->end_ns;
         depth--)
        if (open[depth - 1].span->end_ns < open[next].span->end_ns)
            next = depth - 1;
    return next;
}

static bool end_spans(struct sweep *sweep, int64_t until_ns) {
    while (sweep->open.count) {
        size_t depth = next_to_end(sweep);
        const int64_t end_ns = sweep->open.items[depth].span->end_ns;
        if (end_ns > until_ns)
            break;
        sweep->trace->overstayed += end_ns < sweep->now_ns;
        if (!advance(sweep, end_ns))
            return false;
        for (sweep->open.count--; depth < sweep->open.count; depth++) {
            sweep->open.items[depth] = sweep->open.items[depth + 1];
            hang(sweep, depth);
        }
    }
    return true;
}

static bool begin_span(struct sweep *sweep, const struct trace_span *span) {
    if (!end_spans(sweep, span->start_ns) || !advance(sweep, span->start_ns))
        return false;
    struct open_span open = {.span = span, .labels = sweep->labels};
    if (sweep->open.count) {
        open.labels = VECTOR_LAST(sweep->open).labels;
        sweep->trace->overlapping += span->end_ns > VECTOR_LAST(sweep->open).earliest_end_ns;
    }
    if (span->detail)
        open.labels = trace_labels(sweep->trace, sweep->thread, "detail", span->detail);
    VECTOR_PUSH(sweep->open, open);
    hang(sweep, sweep->open.count - 1);
    return reader_check_depth(sweep->trace->reader, sweep->open.count);
}

static bool sweep_spans(struct trace *trace, const struct trace_thread *thread) {
    struct sweep sweep = {.trace = trace,
                          .thread = thread,
                          .now_ns = thread->spans.items[0].start_ns,
                          .labels = trace_labels(trace, thread, NULL, 0)};
    bool ok = true;
    for (size_t i = 0; ok && i < thread->spans.count; i++)
        ok = (i % SPANS_BETWEEN_CHECKS || task_check(trace->reader->error)) &&
             begin_span(&sweep, &thread->spans.items[i]);
    ok = ok && end_spans(&sweep, INT64_MAX);
    trace_cover(trace, thread->spans.items[0].start_ns, sweep.now_ns);
    VECTOR_RELEASE(sweep.open);
    return ok;
}

bool trace_add_spans(struct trace *trace, struct trace_thread *thread) {
    for (size_t i = 0; i < thread->spans.count; i++) {
        struct trace_span *span = &thread->spans.items[i];
        span->rank = rank_of(trace, span->rank, span->rank);
    }
    pair_edges(trace, thread);
    VECTOR_SORT(thread->spans, compare_spans);
    const bool ok = !thread->spans.count || sweep_spans(trace, thread);
    VECTOR_RELEASE(thread->spans);
    return ok;
}
