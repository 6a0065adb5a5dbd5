#include "formats/jfr/measures.h"

static const struct {
    const char *count, *amounts[JFR_AMOUNTS];
} names[JFR_MEASURES] = {
    [JFR_CPU_TIME] = {"cpu_time_samples", {"cpu_time", NULL}},
    [JFR_CPU] = {"samples", {"cpu", NULL}},
    [JFR_WALL] = {"wall_samples", {"wall", NULL}},
    [JFR_TLAB_ALLOCATION] = {"alloc_samples", {NULL, "alloc_space"}},
    [JFR_SAMPLED_ALLOCATION] = {"throttled_alloc_samples", {NULL, "throttled_alloc_space"}},
    [JFR_MALLOC] = {"malloc_samples", {NULL, "malloc_space"}},
    [JFR_LIVE] = {"live_samples", {NULL, "live_space"}},
    [JFR_LOCK] = {"contentions", {"delay", NULL}},
    [JFR_NATIVE_LOCK] = {"native_contentions", {"native_delay", NULL}},
    [JFR_NATIVE] = {"native_samples", {"native", NULL}},
    [JFR_PARK] = {"parks", {"park_time", NULL}},
    [JFR_WAIT] = {"waits", {"wait_time", NULL}},
    [JFR_SLEEP] = {"sleeps", {"sleep_time", NULL}},
    [JFR_SOCKET_READ] = {"socket_reads", {"socket_read_time", "socket_read_bytes"}},
    [JFR_SOCKET_WRITE] = {"socket_writes", {"socket_write_time", "socket_write_bytes"}},
    [JFR_FILE_READ] = {"file_reads", {"file_read_time", "file_read_bytes"}},
    [JFR_FILE_WRITE] = {"file_writes", {"file_write_time", "file_write_bytes"}},
    [JFR_FILE_FORCE] = {"file_forces", {"file_force_time", NULL}},
    [JFR_EXCEPTION] = {"exceptions", {NULL, NULL}},
    [JFR_ERROR] = {"errors", {NULL, NULL}},
    [JFR_OLD_OBJECT] = {"old_objects", {NULL, "old_object_space"}},
};

static const char *const units[JFR_AMOUNTS] = {"nanoseconds", "bytes"};

static void add_types(struct jfr_measures *measures, enum jfr_measure measure,
                      struct builder *builder) {
    const uint32_t count = builder_add_counter(builder, names[measure].count);
    for (size_t i = 0; i < JFR_AMOUNTS; i++)
        if (names[measure].amounts[i])
            builder_set_counter(
                builder, builder_add_type(builder, names[measure].amounts[i], units[i]), count);
    measures->count_type[measure] = count;
    measures->is_met[measure] = true;
}

bool jfr_measures_add(struct jfr_measures *measures, const struct jfr_sample *sample,
                      struct reader *reader) {
    const enum jfr_measure measure = sample->measure;
    if (!measures->is_met[measure])
        add_types(measures, measure, reader->builder);
    int64_t *value = &measures->values[measures->count_type[measure]];
    int64_t *const first = value;
    *value++ = sample->count;
    for (size_t i = 0; i < JFR_AMOUNTS; i++) {
        if (!names[measure].amounts[i])
            continue;
        measures->lacks_amounts[measure][i] |= sample->amounts[i] == JFR_UNKNOWN_AMOUNT;
        *value++ = MAX(sample->amounts[i], 0);
    }
    const bool ok = builder_add_sample(reader->builder, sample->node, sample->labels,
                                       sample->time_ns, measures->values, reader->error);
    while (value > first)
        *--value = 0;
    return ok;
}

int64_t jfr_measures_count(const struct jfr_measures *measures, enum jfr_measure measure,
                           const struct builder *builder) {
    return measures->is_met[measure] ? builder_type(builder, measures->count_type[measure])->total
                                     : 0;
}

static void choose_default(const struct jfr_measures *measures, enum jfr_measure measure,
                           struct builder *builder) {
    const enum jfr_amount first = names[measure].amounts[JFR_TIME] ? JFR_TIME : JFR_BYTES;
    const bool has_amount =
        names[measure].amounts[first] && !measures->lacks_amounts[measure][first];
    builder_metadata(builder)->default_type =
        builder_type(builder, measures->count_type[measure] + has_amount)->name;
}

static void drop_unknown_amounts(const struct jfr_measures *measures, enum jfr_measure measure,
                                 struct builder *builder) {
    for (size_t i = 0; i < JFR_AMOUNTS; i++)
        if (measures->lacks_amounts[measure][i])
            builder_remove_type(
                builder, profile_find_type(builder_profile(builder), names[measure].amounts[i]));
    if (measures->lacks_amounts[measure][JFR_TIME])
        builder_note(builder, NOTE_INFO,
                     "the recording does not say how much time each of \"%s\" stands for; "
                     "--period does",
                     names[measure].count);
}

void jfr_measures_finish(const struct jfr_measures *measures, struct builder *builder) {
    for (enum jfr_measure i = 0; i < JFR_MEASURES; i++) {
        if (!measures->is_met[i])
            continue;
        /* The two ways of sampling allocations each estimate all of them, so they are never added.
         */
        if (i == JFR_SAMPLED_ALLOCATION && !measures->is_met[JFR_TLAB_ALLOCATION] &&
            !measures->lacks_amounts[i][JFR_BYTES]) {
            const uint32_t count = measures->count_type[i];
            builder_name_type(builder, count, names[JFR_TLAB_ALLOCATION].count, "count");
            builder_name_type(builder, count + 1, names[JFR_TLAB_ALLOCATION].amounts[JFR_BYTES],
                              "bytes");
        }
        if (!builder_metadata(builder)->default_type)
            choose_default(measures, i, builder);
    }
    for (enum jfr_measure i = 0; i < JFR_MEASURES; i++)
        drop_unknown_amounts(measures, i, builder);
    if (!builder_profile(builder)->types.count) {
        builder_add_type(builder, names[JFR_CPU].count, "count");
        builder_note(builder, NOTE_WARNING,
                     "the recording has no CPU, wall, allocation or lock events; "
                     "record with settings=profile");
    }
}
