/* The samples of a V8 profile. Each lasts until the next in order of time. */
#include "formats/cpuprofile/v8.h"

#include <inttypes.h>
#include <math.h>

/* V8 logs a sample late by a few places at most, which shows as a negative delta. */
enum { REORDER_WINDOW = 256 };

struct timed_sample {
    int64_t time_ns;
    struct v8_node *node;
};

/* A ring of samples in order of time. */
struct timeline {
    struct v8 *v8;
    struct timed_sample ring[REORDER_WINDOW];
    uint64_t first, end;
    int64_t step_ns; /* what a time of 1 stands for */
    int64_t long_ns; /* a sample that lasts longer is an outlier */
    uint64_t too_late;
};

static struct timed_sample *slot(struct timeline *timeline, uint64_t index) {
    return &timeline->ring[index % REORDER_WINDOW];
}

/* The first sample stays where it is: the length of the one before depends on it. */
static void insert(struct timeline *timeline, struct timed_sample sample) {
    if (timeline->first && sample.time_ns < slot(timeline, timeline->first)->time_ns) {
        sample.time_ns = slot(timeline, timeline->first)->time_ns;
        timeline->too_late++;
    }
    uint64_t at = timeline->end++;
    for (; at > timeline->first && slot(timeline, at - 1)->time_ns > sample.time_ns; at--)
        *slot(timeline, at) = *slot(timeline, at - 1);
    *slot(timeline, at) = sample;
}

/* Adds an amount of the last sample type, shared among the node's lines. */
static bool add_shares(struct v8 *v8, const struct v8_node *node, int64_t time_ns, int64_t amount) {
    struct builder *builder = v8->reader->builder;
    int64_t values[2] = {0};
    int64_t *value = &values[builder_profile(builder)->types.count - 1];
    for (uint32_t i = 0; amount && i < MAX(node->ticks.count, 1); i++) {
        const struct tick_share share = node->ticks.count
                                            ? ticks_share(&v8->ticks, node->ticks, i, amount)
                                            : (struct tick_share){node->stack, amount};
        *value = share.amount;
        if (*value &&
            !builder_add_sample(builder, share.stack, 0, time_ns, values, v8->reader->error))
            return false;
    }
    return true;
}

/* A sample goes whole to one line, unless it is so long that it would skew their shares of time. */
static bool emit_first(struct timeline *timeline, int64_t end_ns) {
    const struct timed_sample sample = *slot(timeline, timeline->first++);
    const int64_t until_ns = timeline->first < timeline->end
                                 ? slot(timeline, timeline->first)->time_ns
                                 : MAX(end_ns, sample.time_ns);
    struct v8 *v8 = timeline->v8;
    const int64_t length = (until_ns - sample.time_ns) / timeline->step_ns;
    const bool is_shared =
        sample.node->ticks.count > 1 && until_ns - sample.time_ns > timeline->long_ns;
    const int64_t values[] = {1, is_shared ? 0 : length};
    return builder_add_sample(v8->reader->builder, v8_next_stack(v8, sample.node), 0,
                              sample.time_ns, values, v8->reader->error) &&
           (!is_shared || add_shares(v8, sample.node, sample.time_ns, length));
}

static struct v8_node *take_node(struct v8 *v8, uint64_t sample) {
    const int64_t id = spool_take(&v8->samples);
    struct v8_node *node = v8_find_node(v8, id);
    if (!node)
        error_format(v8->reader->error,
                     "sample %" PRIu64 " is in node %" PRId64 ", but there is no such node",
                     sample + 1, id);
    return node;
}

static bool add_timed_samples(struct v8 *v8, int64_t start_ns, int64_t end_ns) {
    struct builder *builder = v8->reader->builder;
    const uint32_t time = builder_add_type(builder, "time", "microseconds");
    builder_set_counter(builder, time, 0);
    builder_set_timing(builder, time, TIMING_LENGTH);
    builder_set_places(builder, time, v8->has_fractions ? 3 : 0);
    const int64_t mean_ns = MAX(end_ns - start_ns, 0) / (int64_t)v8->times_ns.count;
    struct timeline timeline = {.v8 = v8,
                                .step_ns = v8->has_fractions ? 1 : 1000,
                                .long_ns = mean_ns ? mean_ns + MIN(mean_ns / 2, INT64_MAX - mean_ns)
                                                   : INT64_MAX};
    struct timed_sample sample = {.time_ns = start_ns};
    int64_t last_ns = end_ns;
    for (uint64_t i = 0; i < v8->samples.count; i++) {
        if (__builtin_add_overflow(v8->has_timestamps ? 0 : sample.time_ns,
                                   spool_take(&v8->times_ns), &sample.time_ns) ||
            sample.time_ns > V8_LATEST_NS || sample.time_ns < -V8_LATEST_NS)
            return error_set(v8->reader->error,
                             "overflow: the time of sample %" PRIu64 " is out of range", i + 1);
        sample.node = take_node(v8, i);
        if (!sample.node ||
            (timeline.end - timeline.first == REORDER_WINDOW && !emit_first(&timeline, end_ns)))
            return false;
        insert(&timeline, sample);
        last_ns = MAX(last_ns, sample.time_ns);
        if (!i && v8->has_timestamps)
            start_ns = sample.time_ns; /* the old form may give its start in whole seconds */
    }
    if (v8->times_ns.count > v8->samples.count) {
        const int64_t given_ns = spool_take(&v8->times_ns);
        end_ns = MIN(given_ns, V8_LATEST_NS);
        last_ns = MAX(last_ns, end_ns);
    }
    builder_metadata(builder)->duration_ns = MAX(last_ns - start_ns, 0);
    while (timeline.first < timeline.end)
        if (!emit_first(&timeline, end_ns))
            return false;
    if (timeline.too_late)
        builder_note(builder, NOTE_WARNING,
                     "samples too far out of order to be put in their place: %" PRIu64,
                     timeline.too_late);
    return true;
}

static bool add_untimed_samples(struct v8 *v8) {
    bool ok = true;
    for (uint64_t i = 0; ok && i < v8->samples.count; i++) {
        struct v8_node *node = take_node(v8, i);
        ok = node && builder_add_sample(v8->reader->builder, v8_next_stack(v8, node), 0, NO_TIME,
                                        &(int64_t){1}, v8->reader->error);
    }
    for (size_t i = 0; ok && !v8->samples.count && i < v8->nodes.count; i++) {
        const struct v8_node *node = &v8->nodes.items[i];
        ok = add_shares(v8, node, NO_TIME, v8->is_heap ? node->self_bytes : node->hits);
    }
    return ok;
}

static bool clock_to_ns(const struct v8 *v8, double reading, int64_t *time_ns) {
    const double microseconds = v8->is_nested ? reading * 1e6 : reading;
    if (!(fabs(microseconds) < (double)V8_LATEST_NS / 1001))
        return error_set(v8->reader->error, "overflow: the start or end time %g is out of range",
                         reading);
    *time_ns = llround(microseconds) * 1000;
    return true;
}

bool v8_add_samples(struct v8 *v8) {
    struct builder *builder = v8->reader->builder;
    ticks_add_note(&v8->ticks, false, builder);
    if (v8->is_heap) {
        spool_release(&v8->samples);
        builder_add_type(builder, "inuse_space", "bytes");
        return add_untimed_samples(v8);
    }
    int64_t start_ns = 0;
    int64_t end_ns = 0;
    if (!clock_to_ns(v8, v8->start, &start_ns) || !clock_to_ns(v8, v8->end, &end_ns))
        return false;
    builder_metadata(builder)->start_ns = start_ns >= V8_EARLIEST_DATE_NS ? start_ns : 0;
    builder_metadata(builder)->duration_ns = MAX(end_ns - start_ns, 0);
    builder_add_counter(builder, "samples");
    if (!v8->times_ns.count)
        return add_untimed_samples(v8);
    /* Some writers of timestamps add one for the end of the last sample. */
    if (v8->times_ns.count != v8->samples.count &&
        !(v8->has_timestamps && v8->times_ns.count == v8->samples.count + 1))
        return error_set(v8->reader->error, "there are %" PRIu64 " samples but %" PRIu64 " %s",
                         v8->samples.count, v8->times_ns.count,
                         v8->has_timestamps ? "timestamps" : "timeDeltas");
    return add_timed_samples(v8, start_ns, end_ns);
}
