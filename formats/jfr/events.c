#include "formats/jfr/events.h"

#include "formats/jfr/stacks.h"

#include <inttypes.h>

/* The names are of fields, and NULL where the event has none. */
struct event_kind {
    const char *event;
    enum jfr_measure measure;
    const char *duration, *bytes; /* with neither, a sample stands for one period */
    const char *class, *count;
    const char *state; /* not a field, but what the event implies */
};

static const struct event_kind kinds[] = {
    {"jdk.ExecutionSample", .measure = JFR_CPU},
    {"jdk.CPUTimeSample", JFR_CPU_TIME, .duration = "samplingPeriod"},
    {"jdk.NativeMethodSample", .measure = JFR_NATIVE},
    {"profiler.WallClockSample", JFR_WALL, .count = "samples"},
    {"profiler.WallClockSleeping", JFR_WALL, .count = "samplesCount", .state = "STATE_SLEEPING"},
    {"jdk.ObjectAllocationInNewTLAB", JFR_TLAB_ALLOCATION, .bytes = "tlabSize",
     .class = "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", JFR_TLAB_ALLOCATION, .bytes = "allocationSize",
     .class = "objectClass"},
    {"jdk.ObjectAllocationSample", JFR_SAMPLED_ALLOCATION, .bytes = "weight",
     .class = "objectClass"},
    {"profiler.LiveObject", JFR_LIVE, .bytes = "allocationSize", .class = "objectClass"},
    {"profiler.Malloc", JFR_MALLOC, .bytes = "size"},
    {"jdk.JavaMonitorEnter", JFR_LOCK, .duration = "duration", .class = "monitorClass"},
    {"profiler.NativeLock", JFR_NATIVE_LOCK, .duration = "duration"},
    {"jdk.ThreadPark", JFR_PARK, .duration = "duration", .class = "parkedClass"},
    {"jdk.JavaMonitorWait", JFR_WAIT, .duration = "duration", .class = "monitorClass"},
    {"jdk.ThreadSleep", JFR_SLEEP, .duration = "duration"},
};

enum label_key { KEY_THREAD, KEY_STATE, KEY_CLASS, KEY_TID, KEYS };

struct conversion {
    struct jfr_recording *recording;
    const struct jfr_chunk *chunk;
    const struct jfr_settings *settings;
    bool is_from_agent;
    struct jfr_stacks stacks;
    uint32_t keys[KEYS];
};

static struct jfr_value get(const struct conversion *conversion, struct jfr_value object,
                            const char *field) {
    return field ? jfr_get(&conversion->chunk->values, object, field) : (struct jfr_value){0};
}

static int64_t get_integer(const struct conversion *conversion, struct jfr_value object,
                           const char *field) {
    return jfr_integer(&conversion->chunk->values, get(conversion, object, field));
}

static uint32_t add_labels(struct conversion *conversion, const struct event_kind *kind,
                           struct jfr_value event, uint32_t state) {
    struct jfr_value thread = get(conversion, event, "sampledThread");
    if (!thread.type)
        thread = get(conversion, event, "eventThread");
    const uint32_t texts[] = {
        [KEY_THREAD] = jfr_thread_name(&conversion->stacks, thread),
        [KEY_STATE] = state,
        [KEY_CLASS] =
            kind->class ? jfr_class_name(&conversion->stacks, get(conversion, event, kind->class))
                        : 0};
    struct label labels[KEYS];
    size_t count = 0;
    for (size_t key = 0; key < COUNT_OF(texts); key++)
        if (texts[key])
            labels[count++] = (struct label){.key = conversion->keys[key], .text = texts[key]};
    const uint32_t tid = jfr_thread_id(&conversion->stacks, thread);
    if (tid)
        labels[count++] =
            (struct label){.key = conversion->keys[KEY_TID], .number = tid, .is_number = 1};
    return builder_add_labels(conversion->recording->reader->builder, labels, count);
}

static enum jfr_measure measure_of(const struct conversion *conversion,
                                   const struct event_kind *kind, uint32_t state) {
    const struct jfr_settings *settings = conversion->settings;
    /* async-profiler records only the parks that wait for a lock; the JDK, idle threads' too. */
    if (kind->measure == JFR_PARK && conversion->is_from_agent)
        return JFR_LOCK;
    /* Where it samples both ways with one kind of event, only wall samples have a real state. */
    const bool is_wall =
        settings->executions_are_wall ||
        (settings->wall_ns &&
         !span_is(builder_string(conversion->recording->reader->builder, state), "STATE_DEFAULT"));
    return kind->measure == JFR_CPU && is_wall ? JFR_WALL : kind->measure;
}

static bool weigh(const struct conversion *conversion, const struct event_kind *kind,
                  struct jfr_value event, struct jfr_sample *sample) {
    const struct jfr_settings *settings = conversion->settings;
    sample->count = kind->count ? MAX(get_integer(conversion, event, kind->count), 1) : 1;
    if (kind->duration) {
        const int64_t duration_ns =
            jfr_span_ns(conversion->chunk, get(conversion, event, kind->duration));
        sample->amount = MAX(duration_ns, 0);
    } else if (kind->bytes) {
        const int64_t bytes = get_integer(conversion, event, kind->bytes);
        const int64_t object_bytes =
            bytes ? bytes : get_integer(conversion, event, "allocationSize");
        sample->amount = MAX(object_bytes, 0);
    } else {
        const int64_t period_ns = sample->measure == JFR_WALL     ? settings->wall_ns
                                  : sample->measure == JFR_NATIVE ? settings->native_ns
                                                                  : settings->execution_ns;
        if (__builtin_mul_overflow(sample->count, period_ns, &sample->amount))
            return error_set(conversion->recording->reader->error,
                             "overflow: the time of a sample does not fit 64 bits");
        if (!period_ns)
            sample->amount = JFR_UNKNOWN_AMOUNT;
    }
    return true;
}

static bool add_event(struct conversion *conversion, const struct event_kind *kind,
                      const struct jfr_type *type, struct jfr_cursor body) {
    struct jfr_recording *recording = conversion->recording;
    const struct jfr_value event = {.type = type, .at = body.at};
    jfr_skip(&conversion->chunk->values, &body, type);
    if (body.failed)
        return error_set(recording->reader->error, "a %s event is shorter than its fields",
                         kind->event);
    const struct jfr_value trace = get(conversion, event, "stackTrace");
    const uint32_t state = kind->state
                               ? builder_add_text(recording->reader->builder, kind->state)
                               : jfr_string(&conversion->stacks, get(conversion, event, "state"));
    struct jfr_sample sample = {
        .measure = measure_of(conversion, kind, state),
        .labels = add_labels(conversion, kind, event, state),
        .time_ns = jfr_time_ns(conversion->chunk, get_integer(conversion, event, "startTime"))};
    recording->missing_stacks += trace.is_dangling;
    return jfr_stack(&conversion->stacks, trace, &sample.node) &&
           weigh(conversion, kind, event, &sample) &&
           jfr_measures_add(&recording->measures, &sample, recording->reader);
}

/* How the events of a type are treated: an index of `kinds`, or one of these. */
enum { UNSEEN = COUNT_OF(kinds), IGNORED };

static uint32_t treatment_of(const struct jfr_type *type) {
    uint32_t kind = 0;
    while (kind < UNSEEN && !span_is(type->name, kinds[kind].event))
        kind++;
    return kind;
}

static bool add_all(struct conversion *conversion, uint32_t *treatments) {
    const struct jfr_metadata *metadata = &conversion->chunk->values.metadata;
    struct error *error = conversion->recording->reader->error;
    for (struct jfr_event event = {0}; jfr_next_event(conversion->chunk, &event);) {
        const struct jfr_type *type = event.type_id < JFR_FIRST_DECLARED_EVENT
                                          ? NULL
                                          : jfr_type_of_id(metadata, event.type_id);
        if (!type) {
            conversion->recording->undeclared_events += event.type_id >= JFR_FIRST_DECLARED_EVENT;
            continue;
        }
        uint32_t *treatment = &treatments[type - metadata->types.items];
        if (*treatment < UNSEEN && !add_event(conversion, &kinds[*treatment], type, event.body))
            return error_wrap(error, "byte %" PRIu64, event.offset);
        if (*treatment == UNSEEN) {
            if (get(conversion, (struct jfr_value){.type = type, .at = event.body.at}, "stackTrace")
                    .type)
                intern(&conversion->recording->unread, type->name.data, type->name.length);
            *treatment = IGNORED;
        }
    }
    return true;
}

bool jfr_add_events(struct jfr_recording *recording, const struct jfr_chunk *chunk) {
    static const char *const keys[KEYS] = {"thread", "state", "class", "tid"};
    struct builder *builder = recording->reader->builder;
    const struct jfr_metadata *metadata = &chunk->values.metadata;
    /* The JDK declares all its events, used or not; async-profiler only those it can write. */
    const bool is_from_agent = !jfr_type_named(metadata, "jdk.NativeMethodSample");
    struct jfr_settings *settings =
        is_from_agent ? &recording->agent_settings : &recording->jdk_settings;
    jfr_settings_update(settings, chunk, builder);
    struct conversion conversion = {
        .recording = recording,
        .chunk = chunk,
        .settings = settings,
        .is_from_agent = is_from_agent,
        .stacks = {.reader = recording->reader, .values = &chunk->values}};
    for (size_t key = 0; key < KEYS; key++)
        conversion.keys[key] = builder_add_text(builder, keys[key]);
    uint32_t *treatments = allocate(metadata->types.count, sizeof *treatments);
    for (size_t i = 0; i < metadata->types.count; i++)
        treatments[i] = treatment_of(&metadata->types.items[i]);
    const bool ok = add_all(&conversion, treatments);
    free(treatments);
    jfr_stacks_release(&conversion.stacks);
    return ok;
}

static void note_losses(const struct jfr_recording *recording, struct builder *builder) {
    struct buffer names = {0};
    for (uint32_t i = 0; i < intern_count(&recording->unread); i++) {
        buffer_separate(&names, ", ");
        buffer_add(&names, intern_span(&recording->unread, i));
    }
    if (names.length)
        builder_note(builder, NOTE_INFO, "other events with stacks, which are not read: %s",
                     buffer_text(&names));
    buffer_release(&names);
    if (recording->missing_stacks)
        builder_note(builder, NOTE_WARNING,
                     "events whose stack is missing from their chunk: %" PRIu64,
                     recording->missing_stacks);
    if (recording->undeclared_events)
        builder_note(builder, NOTE_WARNING,
                     "skipped events whose type their chunk does not declare: %" PRIu64,
                     recording->undeclared_events);
}

void jfr_recording_finish(struct jfr_recording *recording) {
    struct builder *builder = recording->reader->builder;
    jfr_measures_finish(&recording->measures, builder);
    note_losses(recording, builder);
    intern_release(&recording->unread);
}
