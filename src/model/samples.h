/* The samples of a profile, as columns. Only the builder has them to change. */
#pragma once

#include "base/sort.h"
#include "base/vector.h"

#include <stdbool.h>

#define NO_TIME INT64_MIN

struct samples {
    size_t count, capacity;
    const uint32_t *node;
    const uint32_t *labels;
    const int64_t *time_ns;         /* NULL until a sample has a time; NO_TIME where one has none */
    VECTOR(const int64_t *) values; /* one column per sample type */
    int64_t time_step_ns;           /* if not 0, times were rounded down to multiples of this */
};

/* The columns, for writing. */
static inline uint32_t *samples_nodes(struct samples *samples) {
    return (uint32_t *)samples->node;
}

static inline uint32_t *samples_labels(struct samples *samples) {
    return (uint32_t *)samples->labels;
}

static inline int64_t *samples_column(struct samples *samples, size_t column) {
    return (int64_t *)samples->values.items[column];
}

/* Makes the column if there is none. */
int64_t *samples_times(struct samples *samples);

void samples_add_column(struct samples *samples);
void samples_remove_column(struct samples *samples, size_t column);

void samples_reserve(struct samples *samples, size_t capacity);
/* Gives spare room back. It takes memory where a column ends inside a huge page. */
void samples_trim(struct samples *samples);
/* Appends a sample whose values are for the caller to set, and returns its index. */
size_t samples_append(struct samples *samples, uint32_t node, uint32_t labels, int64_t time_ns);

/* Adds together samples that agree in node, labels, time and signs, so that the sum of absolute
 * values stays as it was. */
void samples_combine(struct samples *samples);

/* Rounds times ever more coarsely until at most `most` samples remain, or time no longer helps. */
void samples_coarsen(struct samples *samples, size_t most);

/* Puts them in the order of the ids in `order`. */
void samples_reorder(struct samples *samples, const struct keyed_id *order);

void samples_release(struct samples *samples);

static inline int64_t samples_time(const struct samples *samples, size_t sample) {
    return samples->time_ns ? samples->time_ns[sample] : NO_TIME;
}
