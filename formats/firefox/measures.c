#include "formats/firefox/measures.h"

int64_t measures_cpu_unit_ns(const struct document *document, const struct meta *meta) {
    static const struct {
        const char *name;
        int64_t size_ns;
    } units[] = {{"ns", 1}, {"µs", 1000}, {"μs", 1000}, {"us", 1000}, {"ms", 1000000}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(document_string(document, meta->cpu_unit), units[i].name))
            return units[i].size_ns;
    return 0;
}

struct survey {
    bool has[MEASURE_COUNT];
    unsigned places[MEASURE_COUNT];
    bool has_lengths, has_periods;
};

static void survey_samples(struct survey *survey, const struct document *document,
                           const struct thread *thread, struct builder *builder) {
    const struct meta *meta = &document->processes.items[thread->process].meta;
    const struct table *samples = &thread->events[TABLE_SAMPLES];
    const struct column *weights = table_column(samples, FIELD_WEIGHT);
    if (!table_column(samples, FIELD_STACK))
        return;
    if (samples->weight_type == WEIGHT_MILLISECONDS) {
        survey->has_lengths = true;
    } else {
        const enum measure measure =
            samples->weight_type == WEIGHT_BYTES ? MEASURE_BYTES : MEASURE_SAMPLES;
        survey->has[measure] = true;
        survey->places[measure] = MAX(survey->places[measure], weights ? weights->places : 0);
        survey->has_periods |= measure == MEASURE_SAMPLES && meta->interval_ns > 0;
    }
    if (!table_column(samples, FIELD_CPU_DELTA))
        return;
    if (measures_cpu_unit_ns(document, meta))
        survey->has[MEASURE_CPU] = true;
    else if (meta->cpu_unit)
        builder_note(builder, NOTE_INFO, "CPU use is in \"%.*s\", which is no time, so is not read",
                     SPAN_QUOTE(document_string(document, meta->cpu_unit)));
}

struct measures measures_declare(const struct document *document, struct builder *builder) {
    static const char *const names[MEASURE_COUNT][2] = {
        {"samples", "count"},        {"time", "nanoseconds"},     {"bytes", "bytes"},
        {"cpu", "nanoseconds"},      {"alloc_space", "bytes"},    {"freed_space", "bytes"},
        {"retained_space", "bytes"}, {"js_alloc_space", "bytes"},
    };
    struct survey survey = {0};
    for (size_t i = 0; i < document->threads.count; i++) {
        const struct table *events = document->threads.items[i].events;
        survey_samples(&survey, document, &document->threads.items[i], builder);
        survey.has[MEASURE_JS_ALLOCATED] |= events[TABLE_JS_ALLOCATIONS].columns.count > 0;
        survey.has[MEASURE_ALLOCATED] |= events[TABLE_ALLOCATIONS].columns.count > 0;
        survey.has[MEASURE_RETAINED] |=
            table_column(&events[TABLE_ALLOCATIONS], FIELD_MEMORY_ADDRESS) != NULL;
    }
    survey.has[MEASURE_FREED] = survey.has[MEASURE_ALLOCATED];
    survey.has[MEASURE_TIME] = survey.has_lengths || survey.has_periods;
    survey.has[MEASURE_SAMPLES] |= !document->threads.count;

    struct measures measures;
    for (enum measure i = 0; i < MEASURE_COUNT; i++) {
        measures.places[i] = survey.places[i];
        measures.types[i] =
            survey.has[i] ? builder_add_type(builder, names[i][0], names[i][1]) : NO_TYPE;
        if (survey.has[i])
            builder_set_places(builder, measures.types[i], survey.places[i]);
    }
    if (builder_profile(builder)->types.count)
        builder_metadata(builder)->default_type = builder_type(builder, 0)->name;
    if (survey.has_lengths && !survey.has_periods)
        builder_set_timing(builder, measures.types[MEASURE_TIME], TIMING_LENGTH);
    return measures;
}
