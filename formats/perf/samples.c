#include "formats/perf/samples.h"
#include "model/limits.h"

/* "cycles:ppp" is "cycles", but in "sched:sched_switch" the colon starts no modifiers. */
static struct span without_modifiers(struct span event) {
    static const char modifiers[] = "ukhIGHpPSDWebR";
    size_t start = event.length;
    for (; start && event.data[start - 1] && strchr(modifiers, event.data[start - 1]); start--)
        if (event.data[start - 1] != 'p' &&
            span_find(span_from(event, start), event.data[start - 1]) != SPAN_NOT_FOUND)
            return event;
    if (start < 2 || span_starts_with(event, "probe"))
        return event;
    if (event.data[start - 1] == ':')
        return span_head(event, start - 1);
    return event.data[start - 1] == '/' ? span_head(event, start) : event;
}

static bool is_clock(struct span name) {
    return span_starts_with(name, "cpu-clock") || span_starts_with(name, "task-clock");
}

static void name_counts(struct builder *builder, uint32_t event) {
    char *name = string_format("%s_samples",
                               builder_text(builder, builder_type(builder, 2 * event + 1)->name));
    builder_name_type(builder, 2 * event, name, "count");
    free(name);
}

static void add_event(struct perf_samples *samples, const char *name,
                      const struct perf_header *header) {
    struct builder *builder = samples->builder;
    const uint32_t event = (uint32_t)samples->events.count;
    const bool is_time = header->has_period && is_clock(span_of(name));
    VECTOR_PUSH(samples->events, (struct perf_event){builder_add_string(builder, header->event),
                                                     header->has_period});
    const uint32_t counts = builder_add_counter(builder, "samples");
    const uint32_t periods = builder_add_type(builder, name, is_time ? "nanoseconds" : "count");
    const struct sample_type *types = builder_type(builder, 0);
    builder_set_counter(builder, periods, counts);
    VECTOR_PUSH(samples->values, 0);
    VECTOR_PUSH(samples->values, 0);
    if (event == 1) {
        name_counts(builder, 0);
        builder_metadata(builder)->default_type = types[1].name;
        builder_note(builder, NOTE_INFO,
                     "several events were recorded; each has its own sample types");
    }
    if (event)
        name_counts(builder, event);
    if (!header->has_period)
        builder_note(builder, NOTE_INFO, "no periods were printed, so each sample counts as 1");
    const bool is_cpu =
        is_clock(span_of(name)) || strstr(name, "cycles") || strstr(name, "instructions");
    if (!event || (is_cpu && !samples->defaults_to_cpu)) {
        builder_metadata(builder)->default_type =
            types[header->has_period || event ? periods : counts].name;
        samples->defaults_to_cpu = is_cpu;
    }
    /* Only a period that every sample shares is the profile's. */
    builder_metadata(builder)->period = !event && header->has_period ? (int64_t)header->period : 0;
    builder_metadata(builder)->period_type = types[1].name;
    builder_metadata(builder)->period_unit = types[1].unit;
}

static bool find_event(struct perf_samples *samples, const struct perf_header *header,
                       uint32_t *event, struct error *error) {
    struct builder *builder = samples->builder;
    const uint32_t name = builder_add_string(
        builder, header->event.length ? without_modifiers(header->event) : SPAN("events"));
    for (*event = 0; *event < samples->events.count; ++*event) {
        if (builder_type(builder, 2 * *event + 1)->name != name)
            continue;
        const struct span first = builder_string(builder, samples->events.items[*event].spelling);
        if (!span_equals(first, header->event))
            builder_note(builder, NOTE_WARNING,
                         "%.*s and %.*s are added together; --group-by event tells them apart",
                         SPAN_QUOTE(first), SPAN_QUOTE(header->event));
        return true;
    }
    if (builder_profile(builder)->types.count + 2 > LIMIT_SAMPLE_TYPES)
        return error_set(
            error,
            "more than the limit of %d events; perf script --per-event-dump writes a file for each",
            LIMIT_SAMPLE_TYPES / 2);
    add_event(samples, builder_text(builder, name), header);
    return true;
}

/* Ids are text, so that reports list them rather than gather them into ranges. */
static uint32_t add_labels(struct builder *builder, const struct perf_header *header) {
    const struct perf_task task = perf_task_parse(header->task);
    const bool has_modifiers = without_modifiers(header->event).length < header->event.length;
    const struct {
        const char *key;
        struct span text;
    } fields[] = {{"comm", task.comm},
                  {"pid", task.pid},
                  {"tid", task.tid},
                  {"cpu", task.cpu},
                  {"event", has_modifiers ? header->event : SPAN("")}};
    struct label labels[COUNT_OF(fields)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].text.length)
            labels[count++] = builder_text_label(builder, fields[i].key, fields[i].text);
    return builder_add_labels(builder, labels, count);
}

bool perf_samples_begin(struct perf_samples *samples, const struct perf_header *header,
                        struct perf_sample *sample, struct error *error) {
    if (header->period > INT64_MAX)
        return error_set(error, "overflow: the period does not fit 64 bits");
    buffer_clear(&samples->key);
    buffer_add(&samples->key, header->task);
    buffer_add_byte(&samples->key, '\n');
    buffer_add(&samples->key, header->event);
    const uint32_t id = intern(&samples->origin_texts, samples->key.data, samples->key.length);
    if (id == samples->origins.count) {
        struct perf_origin origin = {.labels = add_labels(samples->builder, header)};
        if (!find_event(samples, header, &origin.event, error))
            return false;
        VECTOR_PUSH(samples->origins, origin);
    }
    const struct perf_origin origin = samples->origins.items[id];
    *sample = (struct perf_sample){origin.event, origin.labels, header->time_ns,
                                   header->has_period ? (int64_t)header->period : 1};
    return samples->events.items[origin.event].has_period == header->has_period ||
           error_set(error,
                     "some samples of \"%.*s\" have a period and some do not, so they cannot be "
                     "added; print them all with the same fields",
                     SPAN_QUOTE(header->event));
}

bool perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample, uint32_t node,
                      struct error *error) {
    struct builder *builder = samples->builder;
    if (sample->time_ns != NO_TIME) {
        samples->first_ns =
            samples->has_times ? MIN(samples->first_ns, sample->time_ns) : sample->time_ns;
        samples->last_ns = MAX(samples->last_ns, sample->time_ns);
        samples->has_times = true;
        builder_metadata(builder)->duration_ns = samples->last_ns - samples->first_ns;
    }
    if (sample->period != builder_metadata(builder)->period)
        builder_metadata(builder)->period = 0;
    int64_t *values = &samples->values.items[2 * sample->event];
    values[0] = 1;
    values[1] = sample->period;
    const bool ok = builder_add_sample(builder, node, sample->labels, sample->time_ns,
                                       samples->values.items, error);
    values[0] = values[1] = 0;
    return ok;
}

void perf_samples_release(struct perf_samples *samples) {
    VECTOR_RELEASE(samples->events);
    intern_release(&samples->origin_texts);
    VECTOR_RELEASE(samples->origins);
    VECTOR_RELEASE(samples->values);
    buffer_release(&samples->key);
}
