#include "formats/jfr/head_starts.h"

#include "base/units.h"

#include <inttypes.h>

/* The JDK's scheduler makes at most 256 unless it is told otherwise. */
enum { MOST_CARRIERS = 1024 };

/* The first of a thread's events of one type. They are not stored in order of time. */
struct earliest {
    bool is_met;
    int64_t ticks, value;
};

struct jfr_head_start {
    bool is_on_roster, has_started, is_carrier;
    struct earliest allocated; /* its running total of bytes */
    struct earliest sample;    /* the event's offset in the file */
};

static struct jfr_head_start *find(struct jfr_head_starts *starts,
                                   const struct jfr_thread *thread) {
    const uint32_t index = intern(&starts->ids, &thread->java_id, sizeof thread->java_id);
    if (index == starts->threads.count)
        VECTOR_PUSH(starts->threads, (struct jfr_head_start){.is_carrier = thread->is_carrier});
    return &starts->threads.items[index];
}

static bool is_old(const struct jfr_head_starts *starts, const struct jfr_head_start *thread) {
    return !thread->has_started && (thread->is_on_roster || !starts->has_roster);
}

static void keep_earliest(struct earliest *known, int64_t ticks, int64_t value) {
    if (!known->is_met || ticks < known->ticks)
        *known = (struct earliest){true, ticks, value};
}

static void forget_threads(struct jfr_head_starts *starts) {
    intern_release(&starts->ids);
    starts->ids = (struct intern_table){0};
    starts->threads.count = starts->carriers.count = 0;
    starts->has_unmeasured_carriers = false;
}

static void read_roster(struct jfr_head_starts *starts, struct jfr_stacks *stacks) {
    const struct jfr_values *values = stacks->values;
    starts->has_roster = values->roster.count > 0;
    for (uint32_t i = 0; i < values->roster.count; i++) {
        const struct jfr_thread thread = jfr_thread(stacks, jfr_roster_thread(values, i));
        find(starts, &thread)->is_on_roster = true;
    }
}

static void list_carriers(struct jfr_head_starts *starts) {
    for (size_t i = 0; i < starts->threads.count; i++) {
        const struct jfr_head_start *thread = &starts->threads.items[i];
        if (!thread->is_carrier || !is_old(starts, thread))
            continue;
        if (thread->allocated.is_met && starts->carriers.count < MOST_CARRIERS)
            VECTOR_PUSH(starts->carriers, thread->allocated.value);
        else
            starts->has_unmeasured_carriers = true;
    }
}

void jfr_head_starts_survey(struct jfr_head_starts *starts, const struct jfr_chunk *chunk,
                            struct jfr_stacks *stacks, bool is_first) {
    const struct jfr_values *values = &chunk->values;
    const struct jfr_type *sample = jfr_type_named(&values->metadata, "jdk.ObjectAllocationSample");
    const struct jfr_type *start = jfr_type_named(&values->metadata, "jdk.ThreadStart");
    const struct jfr_type *total =
        is_first ? jfr_type_named(&values->metadata, "jdk.ThreadAllocationStatistics") : NULL;
    if (is_first) {
        forget_threads(starts);
        read_roster(starts, stacks);
    }
    for (struct jfr_event event = {0}; sample && jfr_next_event(chunk, &event);) {
        const struct jfr_type *type = event.type_id == sample->id           ? sample
                                      : start && event.type_id == start->id ? start
                                      : total && event.type_id == total->id ? total
                                                                            : NULL;
        if (!type)
            continue;
        const struct jfr_value body = {.type = type, .at = event.body.at};
        const struct jfr_thread thread =
            jfr_thread(stacks, jfr_get(values, body, type == sample ? "eventThread" : "thread"));
        if (thread.is_virtual)
            continue;
        struct jfr_head_start *known = find(starts, &thread);
        const int64_t ticks = jfr_integer(values, jfr_get(values, body, "startTime"));
        if (type == sample)
            keep_earliest(&known->sample, ticks, (int64_t)event.offset);
        else if (type == total)
            keep_earliest(&known->allocated, ticks,
                          MAX(jfr_integer(values, jfr_get(values, body, "allocated")), 0));
        else /* The main thread is announced only after it has set the recording up. */
            known->has_started =
                !span_is(builder_string(stacks->reader->builder, thread.name), "main") ||
                jfr_get(values, body, "parentThread").type;
    }
    if (is_first)
        list_carriers(starts);
}

/* A virtual thread's sample weighs what its carrier allocated, and does not name the carrier. The
 * largest head start that fits is taken to be that carrier's; a wrong guess keeps the total. */
static int64_t take_carrier(struct jfr_head_starts *starts, int64_t weight) {
    starts->may_be_inflated |= starts->has_unmeasured_carriers;
    int64_t *largest = NULL;
    for (size_t i = 0; i < starts->carriers.count; i++) {
        int64_t *bytes = &starts->carriers.items[i];
        if (*bytes <= weight && (!largest || *bytes > *largest))
            largest = bytes;
    }
    if (!largest)
        return 0;
    const int64_t taken = *largest;
    *largest = starts->carriers.items[--starts->carriers.count];
    return taken;
}

static int64_t head_start(struct jfr_head_starts *starts, const struct jfr_thread *thread,
                          uint64_t event_offset, int64_t weight) {
    if (thread->is_virtual || thread->is_carrier)
        return take_carrier(starts, weight);
    const struct jfr_head_start *known = find(starts, thread);
    if (!is_old(starts, known) || (uint64_t)known->sample.value != event_offset)
        return 0;
    return known->allocated.is_met ? MIN(known->allocated.value, weight) : weight;
}

int64_t jfr_head_starts_deduct(struct jfr_head_starts *starts, const struct jfr_thread *thread,
                               uint64_t event_offset, int64_t weight) {
    const int64_t bytes = head_start(starts, thread, event_offset, weight);
    starts->samples_cut += bytes > 0;
    starts->bytes_left_out += MIN(bytes, INT64_MAX - starts->bytes_left_out);
    return weight - bytes;
}

void jfr_head_starts_finish(struct jfr_head_starts *starts, struct builder *builder) {
    if (starts->samples_cut)
        builder_note(builder, NOTE_INFO,
                     "left out %s allocated before the recording, from the first allocation "
                     "sample of %" PRIu64 " older thread%s",
                     quantity_format((double)starts->bytes_left_out, "bytes").text,
                     starts->samples_cut, starts->samples_cut == 1 ? "" : "s");
    if (starts->may_be_inflated)
        builder_note(builder, NOTE_WARNING,
                     "the allocation of virtual threads may include bytes from before the "
                     "recording; enable jdk.ThreadAllocationStatistics to have them left out");
    intern_release(&starts->ids);
    VECTOR_RELEASE(starts->threads);
    VECTOR_RELEASE(starts->carriers);
}
