#include "formats/perf/samples.h"

#include "formats/perf/event.h"
#include "model/limits.h"

#include <inttypes.h>

static bool is_clock(struct span name) {
    return span_starts_with(name, "cpu-clock") || span_starts_with(name, "task-clock");
}

static void name_counts(struct builder *builder, uint32_t counts) {
    char *name =
        string_format("%s_samples", builder_text(builder, builder_type(builder, counts + 1)->name));
    builder_name_type(builder, counts, name, "count");
    free(name);
}

static bool find_tally(struct perf_samples *samples, struct span name, bool has_period,
                       uint32_t *tally, struct error *error) {
    struct builder *builder = samples->builder;
    const uint32_t id = builder_add_string(builder, name);
    for (*tally = 0; *tally < samples->tallies.count; ++*tally)
        if (builder_type(builder, samples->tallies.items[*tally].counts + 1)->name == id)
            return true;
    if (builder_profile(builder)->types.count + 2 > LIMIT_SAMPLE_TYPES)
        return error_set(
            error,
            "more than the limit of %d events; perf script --per-event-dump writes a file for each",
            LIMIT_SAMPLE_TYPES / 2);
    const uint32_t counts = builder_add_counter(builder, "samples");
    const bool is_time = has_period && (is_clock(name) || span_is(name, PERF_OFF_CPU_EVENT));
    VECTOR_PUSH(samples->tallies, (struct perf_tally){counts, has_period});
    const uint32_t periods =
        builder_add_type(builder, builder_text(builder, id), is_time ? "nanoseconds" : "count");
    builder_set_counter(builder, periods, counts);
    VECTOR_PUSH(samples->values, 0);
    VECTOR_PUSH(samples->values, 0);
    if (*tally)
        name_counts(builder, counts);
    return true;
}

/* Settles the default type and the period, now that there is one more event. */
static void meet_event(struct perf_samples *samples, uint32_t tally,
                       const struct perf_header *header) {
    struct builder *builder = samples->builder;
    struct metadata *meta = builder_metadata(builder);
    const struct sample_type *types = builder_type(builder, 0);
    const uint32_t first = samples->tallies.items[0].counts;
    const uint32_t own = samples->tallies.items[tally].counts;
    const char *name = builder_text(builder, types[own + 1].name);
    if (++samples->event_count == 2) {
        name_counts(builder, first);
        meta->default_type = types[first + 1].name;
        builder_note(builder, NOTE_INFO,
                     "several events were recorded; each has its own sample types");
    }
    if (!header->has_period)
        builder_note(builder, NOTE_INFO, "no periods were printed, so each sample counts as 1");
    const bool is_cpu =
        is_clock(span_of(name)) || strstr(name, "cycles") || strstr(name, "instructions");
    if (!tally || (is_cpu && !samples->defaults_to_cpu)) {
        meta->default_type = types[own + (header->has_period || tally)].name;
        samples->defaults_to_cpu = is_cpu;
    }
    /* Only a period that every sample shares is the profile's. */
    meta->period = !tally && header->has_period ? (int64_t)header->period : 0;
    meta->period_type = types[first + 1].name;
    meta->period_unit = types[first + 1].unit;
}

/* Kinds of core share the work out, but two spellings on one kind may count the same work twice. */
static void note_sum(struct builder *builder, struct span earlier, struct span later) {
    const struct span cores[2] = {perf_event_core(earlier), perf_event_core(later)};
    if (cores[0].length && cores[1].length && !span_equals(cores[0], cores[1]))
        builder_note(builder, NOTE_INFO,
                     "all kinds of core are added together; --group-by pmu tells them apart");
    else
        builder_note(builder, NOTE_WARNING,
                     "%.*s and %.*s are added together; --group-by event tells them apart",
                     SPAN_QUOTE(earlier), SPAN_QUOTE(later));
}

static bool add_spelling(struct perf_samples *samples, const struct perf_header *header,
                         struct perf_spelling *spelling, struct error *error) {
    const size_t known = samples->tallies.count;
    struct buffer name = {0};
    perf_event_add_name(header->event.length ? header->event : SPAN("events"), &name);
    const bool ok =
        find_tally(samples, buffer_span(&name), header->has_period, &spelling->event_tally, error);
    buffer_release(&name);
    if (!ok)
        return false;
    if (spelling->event_tally == known)
        meet_event(samples, spelling->event_tally, header);
    spelling->core_tally = spelling->event_tally;
    if (perf_event_core(header->event).length &&
        !find_tally(samples, perf_event_without_modifiers(header->event), header->has_period,
                    &spelling->core_tally, error))
        return false;
    for (size_t i = 0; i < samples->spellings.count; i++)
        if (samples->spellings.items[i].event_tally == spelling->event_tally)
            note_sum(samples->builder,
                     builder_string(samples->builder, samples->spellings.items[i].text),
                     header->event);
    /* Only so many are remembered, since each new one is held against them all. */
    if (samples->spellings.count < LIMIT_SAMPLE_TYPES)
        VECTOR_PUSH(samples->spellings, *spelling);
    return true;
}

static bool find_spelling(struct perf_samples *samples, const struct perf_header *header,
                          struct perf_spelling *spelling, struct error *error) {
    *spelling = (struct perf_spelling){.text = builder_add_string(samples->builder, header->event)};
    for (size_t i = 0; i < samples->spellings.count; i++) {
        if (samples->spellings.items[i].text == spelling->text) {
            *spelling = samples->spellings.items[i];
            return true;
        }
    }
    return add_spelling(samples, header, spelling, error);
}

/* Ids are text, so that reports list them rather than gather them into ranges. */
static uint32_t add_labels(struct builder *builder, const struct perf_task *task,
                           struct span event) {
    const bool has_modifiers = perf_event_without_modifiers(event).length < event.length;
    const struct {
        const char *key;
        struct span text;
    } fields[] = {{"comm", task->comm},
                  {"pid", task->pid},
                  {"tid", task->tid},
                  {"cpu", task->cpu},
                  {"pmu", perf_event_core(event)},
                  {"event", has_modifiers ? event : SPAN("")}};
    struct label labels[COUNT_OF(fields)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].text.length)
            labels[count++] = builder_text_label(builder, fields[i].key, fields[i].text);
    return builder_add_labels(builder, labels, count);
}

bool perf_samples_origin(struct perf_samples *samples, const struct perf_task *task,
                         const struct perf_header *header, struct perf_origin *origin,
                         struct error *error) {
    struct perf_spelling spelling;
    if (!find_spelling(samples, header, &spelling, error))
        return false;
    *origin = (struct perf_origin){add_labels(samples->builder, task, header->event),
                                   spelling.event_tally, spelling.core_tally};
    return true;
}

bool perf_samples_begin(struct perf_samples *samples, const struct perf_header *header,
                        struct perf_sample *sample, struct error *error) {
    if (header->period > INT64_MAX)
        return error_set(error, "overflow: the period does not fit 64 bits");
    buffer_clear(&samples->key);
    buffer_add(&samples->key, header->task);
    buffer_add_byte(&samples->key, '\n');
    buffer_add(&samples->key, header->event);
    uint32_t *id = key_table_text(&samples->origin_ids, buffer_span(&samples->key));
    if (*id == KEY_TABLE_NEW) {
        const struct perf_task task = perf_task_parse(header->task);
        struct perf_origin origin;
        if (!perf_samples_origin(samples, &task, header, &origin, error))
            return false;
        *id = (uint32_t)samples->origins.count;
        VECTOR_PUSH(samples->origins, origin);
    }
    *sample = (struct perf_sample){samples->origins.items[*id], header->time_ns,
                                   header->has_period ? (int64_t)header->period : 1};
    return samples->tallies.items[sample->origin.event_tally].has_period == header->has_period ||
           error_set(error,
                     "some samples of \"%.*s\" have a period and some do not, so they cannot be "
                     "added; print them all with the same fields",
                     SPAN_QUOTE(header->event));
}

bool perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample, uint32_t node,
                      struct error *error) {
    struct builder *builder = samples->builder;
    struct metadata *meta = builder_metadata(builder);
    if (sample->time_ns != NO_TIME) {
        samples->first_ns =
            samples->has_times ? MIN(samples->first_ns, sample->time_ns) : sample->time_ns;
        samples->last_ns = MAX(samples->last_ns, sample->time_ns);
        samples->has_times = true;
        meta->duration_ns = samples->last_ns - samples->first_ns;
    }
    if (sample->period != meta->period)
        meta->period = 0;
    const struct perf_tally *tallies = samples->tallies.items;
    int64_t *of_event = &samples->values.items[tallies[sample->origin.event_tally].counts];
    int64_t *of_core = &samples->values.items[tallies[sample->origin.core_tally].counts];
    of_event[0] = of_core[0] = 1;
    of_event[1] = of_core[1] = sample->period;
    const bool ok = builder_add_sample(builder, node, sample->origin.labels, sample->time_ns,
                                       samples->values.items, error);
    of_event[0] = of_event[1] = of_core[0] = of_core[1] = 0;
    return ok;
}

struct perf_origin perf_samples_wait_origin(struct perf_samples *samples,
                                            const struct perf_task *task) {
    if (!samples->has_waits) {
        samples->has_waits = true;
        samples->wait_type = builder_add_type(samples->builder, PERF_OFF_CPU_EVENT, "nanoseconds");
        builder_set_timing(samples->builder, samples->wait_type, TIMING_LENGTH);
        VECTOR_PUSH(samples->values, 0);
    }
    return (struct perf_origin){.labels = add_labels(samples->builder, task, SPAN(""))};
}

bool perf_samples_add_wait(struct perf_samples *samples, const struct perf_sample *wait,
                           uint32_t node, struct error *error) {
    return builder_add_value(samples->builder, node, wait->origin.labels, wait->time_ns,
                             samples->wait_type, (struct decimal){.digits = wait->period}, error);
}

void perf_samples_note_lost(struct builder *builder, uint64_t records) {
    builder_note(builder, NOTE_WARNING,
                 "perf lost %" PRIu64 " records; record with a larger -m or a lower -F", records);
}

void perf_samples_note_no_call_graphs(struct builder *builder) {
    builder_note(builder, NOTE_WARNING,
                 "the samples have no call graphs; record them with perf record -g");
}

void perf_samples_release(struct perf_samples *samples) {
    VECTOR_RELEASE(samples->tallies);
    VECTOR_RELEASE(samples->spellings);
    key_table_release(&samples->origin_ids);
    VECTOR_RELEASE(samples->origins);
    VECTOR_RELEASE(samples->values);
    buffer_release(&samples->key);
}
