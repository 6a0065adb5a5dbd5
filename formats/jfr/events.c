#include "formats/jfr/events.h"

#include "base/timestamp.h"
#include "formats/jfr/event_kinds.h"

#include <inttypes.h>

enum label_key { KEY_THREAD, KEY_STATE, KEY_CLASS, KEY_TID, KEY_VIRTUAL_ID, KEYS };

struct conversion {
    struct jfr_recording *recording;
    const struct jfr_chunk *chunk;
    const struct jfr_settings *settings;
    bool is_from_agent, has_old_objects;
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

static uint32_t class_of(struct conversion *conversion, const struct jfr_event_kind *kind,
                         struct jfr_value event) {
    const struct jfr_value owner =
        kind->measure == JFR_OLD_OBJECT ? get(conversion, event, "object") : event;
    return kind->class ? jfr_class_name(&conversion->stacks, get(conversion, owner, kind->class))
                       : 0;
}

static uint32_t add_labels(struct conversion *conversion, const struct jfr_event_kind *kind,
                           struct jfr_value event, const struct jfr_thread *thread,
                           uint32_t state) {
    struct builder *builder = conversion->recording->reader->builder;
    const uint32_t *keys = conversion->keys;
    uint32_t peer =
        kind->peer ? jfr_string(&conversion->stacks, get(conversion, event, kind->peer)) : 0;
    if (kind->peer && !peer)
        peer = jfr_string(&conversion->stacks, get(conversion, event, "address"));
    struct label labels[] = {
        {.key = keys[KEY_THREAD], .text = thread->name},
        {.key = keys[KEY_STATE], .text = state},
        {.key = keys[KEY_CLASS], .text = class_of(conversion, kind, event)},
        {.key = peer ? builder_add_text(builder, kind->peer) : 0, .text = peer},
        {.key = keys[KEY_TID], .number = thread->system_id, .is_number = 1},
        {.key = keys[KEY_VIRTUAL_ID],
         .number = thread->is_virtual ? thread->java_id : 0,
         .is_number = 1},
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (labels[i].text || labels[i].number)
            labels[count++] = labels[i];
    return builder_add_labels(builder, labels, count);
}

static enum jfr_measure measure_of(const struct conversion *conversion,
                                   const struct jfr_event_kind *kind, uint32_t state) {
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

static bool weigh(const struct conversion *conversion, const struct jfr_event_kind *kind,
                  struct jfr_value event, struct jfr_sample *sample) {
    const struct jfr_settings *settings = conversion->settings;
    sample->count = kind->count ? MAX(get_integer(conversion, event, kind->count), 1) : 1;
    if (kind->duration) {
        const int64_t duration_ns =
            jfr_span_ns(conversion->chunk, get(conversion, event, kind->duration));
        sample->amounts[JFR_TIME] = MAX(duration_ns, 0);
    }
    if (kind->bytes) {
        const struct jfr_value size = get(conversion, event, kind->bytes);
        const int64_t bytes = jfr_integer(&conversion->chunk->values, size);
        const int64_t object_bytes =
            bytes ? bytes : get_integer(conversion, event, "allocationSize");
        sample->amounts[JFR_BYTES] =
            size.type || object_bytes ? MAX(object_bytes, 0) : JFR_UNKNOWN_AMOUNT;
    }
    if (kind->duration || kind->bytes)
        return true;
    const int64_t period_ns = sample->measure == JFR_WALL     ? settings->wall_ns
                              : sample->measure == JFR_NATIVE ? settings->native_ns
                                                              : settings->execution_ns;
    if (__builtin_mul_overflow(sample->count, period_ns, &sample->amounts[JFR_TIME]))
        return error_set(conversion->recording->reader->error,
                         "overflow: the time of a sample does not fit 64 bits");
    if (!period_ns)
        sample->amounts[JFR_TIME] = JFR_UNKNOWN_AMOUNT;
    return true;
}

/* An Error is recorded as an exception by Throwable's constructor, and again by its own. */
static bool repeats_an_error(const struct builder *builder, const struct jfr_sample *sample) {
    if (sample->measure != JFR_EXCEPTION)
        return false;
    const struct profile *profile = builder_profile(builder);
    const struct frame *leaf = profile_frame(profile, profile->nodes.items[sample->node].frame);
    return span_is(profile_string(profile, leaf->name), "java.lang.Error.<init>");
}

/* Each dump ends a chunk with all the old objects that are then alive, so the latest counts. */
static void hold_old_object(struct conversion *conversion, const struct jfr_sample *sample) {
    if (!conversion->has_old_objects)
        conversion->recording->old_objects.count = 0;
    conversion->has_old_objects = true;
    VECTOR_PUSH(conversion->recording->old_objects, *sample);
}

static bool add_old_objects(struct jfr_recording *recording) {
    bool ok = true;
    for (size_t i = 0; ok && i < recording->old_objects.count; i++)
        ok = jfr_measures_add(&recording->measures, &recording->old_objects.items[i],
                              recording->reader);
    recording->old_objects.count = 0;
    return ok;
}

static bool add_event(struct conversion *conversion, const struct jfr_event_kind *kind,
                      const struct jfr_type *type, struct jfr_event stored) {
    struct jfr_recording *recording = conversion->recording;
    struct builder *builder = recording->reader->builder;
    const struct jfr_value event = {.type = type, .at = stored.body.at};
    jfr_skip(&conversion->chunk->values, &stored.body, type);
    if (stored.body.failed)
        return error_set(recording->reader->error, "a %s event is shorter than its fields",
                         kind->event);
    const struct jfr_value trace = get(conversion, event, "stackTrace");
    const uint32_t state = kind->state
                               ? builder_add_text(builder, kind->state)
                               : jfr_string(&conversion->stacks, get(conversion, event, "state"));
    const struct jfr_value sampled = get(conversion, event, "sampledThread");
    const struct jfr_thread thread = jfr_thread(
        &conversion->stacks, sampled.type ? sampled : get(conversion, event, "eventThread"));
    struct jfr_sample sample = {
        .measure = measure_of(conversion, kind, state),
        .labels = add_labels(conversion, kind, event, &thread, state),
        .time_ns = jfr_time_ns(conversion->chunk, get_integer(conversion, event, "startTime"))};
    recording->losses.missing_stacks += trace.is_dangling;
    if (!jfr_stack(&conversion->stacks, trace, &sample.node) ||
        !weigh(conversion, kind, event, &sample))
        return false;
    int64_t *bytes = &sample.amounts[JFR_BYTES];
    if (sample.measure == JFR_SAMPLED_ALLOCATION && !conversion->is_from_agent && *bytes > 0)
        *bytes = jfr_head_starts_deduct(&recording->head_starts, &thread, stored.offset, *bytes);
    if (sample.measure == JFR_OLD_OBJECT)
        hold_old_object(conversion, &sample);
    else if (repeats_an_error(builder, &sample))
        recording->losses.repeated_errors++;
    else
        return jfr_measures_add(&recording->measures, &sample, recording->reader);
    return true;
}

/* What is done with the events of a type; settled when the first is met. */
struct treatment {
    const struct jfr_event_kind *kind;
    bool is_settled, tells_of_loss;
};

static struct treatment settle(struct conversion *conversion, struct jfr_value event) {
    struct jfr_recording *recording = conversion->recording;
    const struct span name = event.type->name;
    const struct jfr_event_kind *kind = jfr_event_kind(name);
    if (!kind && get(conversion, event, "stackTrace").type)
        intern(&recording->losses.unread, name.data, name.length);
    /* The weights of these make up for what their throttle keeps out. */
    if (kind && kind->measure != JFR_SAMPLED_ALLOCATION && kind->measure != JFR_CPU_TIME)
        jfr_settings_note_limits(conversion->settings, name, recording->reader->builder);
    return (struct treatment){kind, true, jfr_tells_of_loss(event.type)};
}

static bool add_all(struct conversion *conversion, struct treatment *treatments) {
    const struct jfr_values *values = &conversion->chunk->values;
    struct jfr_losses *losses = &conversion->recording->losses;
    for (struct jfr_event event = {0}; jfr_next_event(conversion->chunk, &event);) {
        const struct jfr_type *type = event.type_id < JFR_FIRST_DECLARED_EVENT
                                          ? NULL
                                          : jfr_type_of_id(&values->metadata, event.type_id);
        if (!type) {
            losses->undeclared_events += event.type_id >= JFR_FIRST_DECLARED_EVENT;
            continue;
        }
        const struct jfr_value body = {.type = type, .at = event.body.at};
        struct treatment *treatment = &treatments[type - values->metadata.types.items];
        if (!treatment->is_settled)
            *treatment = settle(conversion, body);
        if (treatment->tells_of_loss)
            jfr_losses_add(losses, values, body);
        if (treatment->kind && !add_event(conversion, treatment->kind, type, event))
            return error_wrap(conversion->recording->reader->error, "byte %" PRIu64, event.offset);
    }
    return true;
}

/* One recording's chunks abut. After a gap comes another recording, perhaps of another process. */
static bool follow_on(struct conversion *conversion) {
    struct jfr_recording *recording = conversion->recording;
    const struct jfr_header *header = &conversion->chunk->header;
    const bool is_first =
        !recording->jdk_end_ns ||
        magnitude(header->start_ns - recording->jdk_end_ns) > NANOSECONDS_PER_MILLISECOND;
    recording->jdk_end_ns = header->start_ns + header->duration_ns;
    jfr_head_starts_survey(&recording->head_starts, conversion->chunk, &conversion->stacks,
                           is_first);
    return !is_first || add_old_objects(recording);
}

bool jfr_add_events(struct jfr_recording *recording, const struct jfr_chunk *chunk) {
    static const char *const keys[KEYS] = {"thread", "state", "class", "tid", "virtual_id"};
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
    struct treatment *treatments = allocate_zeroed(metadata->types.count, sizeof *treatments);
    const bool ok = (is_from_agent || follow_on(&conversion)) && add_all(&conversion, treatments);
    free(treatments);
    jfr_stacks_release(&conversion.stacks);
    return ok;
}

bool jfr_recording_finish(struct jfr_recording *recording, bool is_read) {
    struct builder *builder = recording->reader->builder;
    const bool ok = is_read && add_old_objects(recording);
    const int64_t cpu_time_samples =
        jfr_measures_count(&recording->measures, JFR_CPU_TIME, builder);
    jfr_measures_finish(&recording->measures, builder);
    jfr_head_starts_finish(&recording->head_starts, builder);
    jfr_losses_finish(&recording->losses, cpu_time_samples, builder);
    jfr_settings_release(&recording->jdk_settings);
    jfr_settings_release(&recording->agent_settings);
    VECTOR_RELEASE(recording->old_objects);
    return ok;
}
