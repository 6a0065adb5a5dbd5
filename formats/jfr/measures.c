#include "formats/jfr/measures.h"

static const struct {
    const char *count, *amount, *unit;
} names[JFR_MEASURES] = {
    [JFR_CPU_TIME] = {"cpu_time_samples", "cpu_time", "nanoseconds"},
    [JFR_CPU] = {"samples", "cpu", "nanoseconds"},
    [JFR_WALL] = {"wall_samples", "wall", "nanoseconds"},
    [JFR_TLAB_ALLOCATION] = {"alloc_samples", "alloc_space", "bytes"},
    [JFR_SAMPLED_ALLOCATION] = {"throttled_alloc_samples", "throttled_alloc_space", "bytes"},
    [JFR_MALLOC] = {"malloc_samples", "malloc_space", "bytes"},
    [JFR_LIVE] = {"live_samples", "live_space", "bytes"},
    [JFR_LOCK] = {"contentions", "delay", "nanoseconds"},
    [JFR_NATIVE_LOCK] = {"native_contentions", "native_delay", "nanoseconds"},
    [JFR_NATIVE] = {"native_samples", "native", "nanoseconds"},
    [JFR_PARK] = {"parks", "park_time", "nanoseconds"},
    [JFR_WAIT] = {"waits", "wait_time", "nanoseconds"},
    [JFR_SLEEP] = {"sleeps", "sleep_time", "nanoseconds"},
};

bool jfr_measures_add(struct jfr_measures *measures, const struct jfr_sample *sample,
                      struct reader *reader) {
    struct builder *builder = reader->builder;
    const enum jfr_measure measure = sample->measure;
    if (!measures->is_met[measure]) {
        const uint32_t count = builder_add_counter(builder, names[measure].count);
        const uint32_t amount =
            builder_add_type(builder, names[measure].amount, names[measure].unit);
        builder_set_counter(builder, amount, count);
        measures->count_type[measure] = count;
        measures->is_met[measure] = true;
    }
    measures->lacks_amounts[measure] |= sample->amount == JFR_UNKNOWN_AMOUNT;
    int64_t values[2 * JFR_MEASURES] = {0};
    values[measures->count_type[measure]] = sample->count;
    values[measures->count_type[measure] + 1] = MAX(sample->amount, 0);
    return builder_add_sample(builder, sample->node, sample->labels, sample->time_ns, values,
                              reader->error);
}

void jfr_measures_finish(const struct jfr_measures *measures, struct builder *builder) {
    /* The two ways of sampling allocations each estimate all of them, so they are never added. */
    if (measures->is_met[JFR_SAMPLED_ALLOCATION] && !measures->is_met[JFR_TLAB_ALLOCATION]) {
        const uint32_t count = measures->count_type[JFR_SAMPLED_ALLOCATION];
        builder_name_type(builder, count, names[JFR_TLAB_ALLOCATION].count, "count");
        builder_name_type(builder, count + 1, names[JFR_TLAB_ALLOCATION].amount, "bytes");
    }
    for (size_t i = 0; i < JFR_MEASURES && !builder_metadata(builder)->default_type; i++)
        if (measures->is_met[i])
            builder_metadata(builder)->default_type =
                builder_type(builder, measures->count_type[i] + !measures->lacks_amounts[i])->name;
    for (size_t i = 0; i < JFR_MEASURES; i++) {
        if (!measures->lacks_amounts[i])
            continue;
        builder_remove_type(builder, profile_find_type(builder_profile(builder), names[i].amount));
        builder_note(builder, NOTE_INFO,
                     "the recording does not say how much time each of \"%s\" stands for; "
                     "--period does",
                     names[i].count);
    }
    if (!builder_profile(builder)->types.count) {
        builder_add_type(builder, names[JFR_CPU].count, "count");
        builder_note(builder, NOTE_WARNING,
                     "the recording has no CPU, wall, allocation or lock events; "
                     "record with settings=profile");
    }
}
