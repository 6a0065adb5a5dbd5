/* Turns the headers of perf's samples into sample types, labels and times. */
#pragma once

#include "base/buffer.h"
#include "base/key_table.h"
#include "formats/perf/header.h"

/* A pair of sample types: its samples, and then the sum of their periods. */
struct perf_tally {
    uint32_t counts;
    bool has_period;
};

/* What samples with the same task and event share. */
struct perf_origin {
    uint32_t labels;
    uint32_t event_tally;
    uint32_t core_tally; /* of the event on one kind of core; `event_tally` if it names none */
};

/* What a header says of its sample, once its text is gone. */
struct perf_sample {
    struct perf_origin origin;
    int64_t time_ns, period;
};

/* An event as it is printed, with its core and modifiers. */
struct perf_spelling {
    uint32_t text;
    uint32_t event_tally, core_tally;
};

/* Start with {.builder}. */
struct perf_samples {
    struct builder *builder;
    VECTOR(struct perf_tally) tallies;
    size_t event_count;
    VECTOR(struct perf_spelling) spellings;
    struct key_table origin_ids; /* by a task and an event */
    VECTOR(struct perf_origin) origins;
    VECTOR(int64_t) values;
    struct buffer key;
    uint32_t wait_type;
    bool has_waits, defaults_to_cpu, has_times;
    int64_t first_ns, last_ns;
};

bool perf_samples_begin(struct perf_samples *samples, const struct perf_header *header,
                        struct perf_sample *sample, struct error *error);
/* For a reader that has the task's fields apart. Only the header's event and period matter. */
bool perf_samples_origin(struct perf_samples *samples, const struct perf_task *task,
                         const struct perf_header *header, struct perf_origin *origin,
                         struct error *error);
bool perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample, uint32_t node,
                      struct error *error);

/* The same for time off the CPU that was worked out from other events. It has one type, and renames
 * no other. */
struct perf_origin perf_samples_wait_origin(struct perf_samples *samples,
                                            const struct perf_task *task);
bool perf_samples_add_wait(struct perf_samples *samples, const struct perf_sample *wait,
                           uint32_t node, struct error *error);

void perf_samples_release(struct perf_samples *samples);

void perf_samples_note_lost(struct builder *builder, uint64_t records);
void perf_samples_note_no_call_graphs(struct builder *builder);
