/* The samples of a profile, as columns. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>

#define NO_TIME INT64_MIN

struct samples {
    size_t count, capacity;
    uint32_t *node;
    uint32_t *labels;
    int64_t *time_ns;         /* NULL until a sample has a time; NO_TIME where one has none */
    VECTOR(int64_t *) values; /* one column per sample type */
    size_t count_after_combining;
    int64_t time_step_ns; /* if not 0, times were rounded down to multiples of this */
};

void samples_add_column(struct samples *samples);
void samples_remove_column(struct samples *samples, size_t column);

/* Appends a sample whose values are for the caller to set, and returns its index. */
size_t samples_append(struct samples *samples, uint32_t node, uint32_t labels, int64_t time_ns);

/* Adds together samples that agree in node, labels, time and signs, so that the sum of absolute
 * values stays as it was. */
void samples_combine(struct samples *samples);

/* Rounds times ever more coarsely until at most `most` samples remain, or time no longer helps. */
void samples_coarsen(struct samples *samples, size_t most);

void samples_release(struct samples *samples);

static inline int64_t samples_time(const struct samples *samples, size_t sample) {
    return samples->time_ns ? samples->time_ns[sample] : NO_TIME;
}
