/* Turns the headers of perf's samples into sample types, labels and times. */
#pragma once

#include "base/buffer.h"
#include "formats/perf/header.h"

/* What a header says of its sample, once its text is gone. */
struct perf_sample {
    uint32_t event, labels;
    int64_t time_ns, period;
};

/* Event N has types 2N, its samples, and 2N + 1, the sum of their periods. */
struct perf_event {
    uint32_t spelling; /* the first seen, with modifiers */
    bool has_period;
};

struct perf_origin {
    uint32_t event, labels;
};

/* Start with {.builder}. */
struct perf_samples {
    struct builder *builder;
    VECTOR(struct perf_event) events;
    struct intern_table origin_texts; /* a task and an event */
    VECTOR(struct perf_origin) origins;
    VECTOR(int64_t) values;
    struct buffer key;
    bool defaults_to_cpu, has_times;
    int64_t first_ns, last_ns;
};

bool perf_samples_begin(struct perf_samples *samples, const struct perf_header *header,
                        struct perf_sample *sample, struct error *error);
bool perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample, uint32_t node,
                      struct error *error);
void perf_samples_release(struct perf_samples *samples);
