#include "model/samples.h"

#include "base/hash.h"
#include "base/pool.h"

#include <string.h>

/* Coarsening keeps at least this many steps, enough to draw a timeline. */
enum { FEWEST_TIME_STEPS = 64, FIRST_TIME_STEP_NS = 1000 };
enum { FEWEST_TO_TRIM = 1 << 18 }; /* shorter columns have no huge pages */

void samples_add_column(struct samples *samples) {
    int64_t *values = allocate(samples->capacity, sizeof *values);
    VECTOR_PUSH(samples->values, memset(values, 0, samples->count * sizeof *values));
}

void samples_remove_column(struct samples *samples, size_t column) {
    const int64_t **columns = samples->values.items;
    free(samples_column(samples, column));
    memmove(columns + column, columns + column + 1,
            (--samples->values.count - column) * sizeof *columns);
}

int64_t *samples_times(struct samples *samples) {
    if (!samples->time_ns) {
        int64_t *times_ns = allocate(samples->capacity, sizeof *times_ns);
        for (size_t i = 0; i < samples->count; i++)
            times_ns[i] = NO_TIME;
        samples->time_ns = times_ns;
    }
    return (int64_t *)samples->time_ns;
}

static void set_capacity(struct samples *samples, size_t capacity) {
    samples->capacity = capacity;
    samples->node = reallocate(samples_nodes(samples), capacity, sizeof(uint32_t));
    samples->labels = reallocate(samples_labels(samples), capacity, sizeof(uint32_t));
    if (samples->time_ns)
        samples->time_ns = reallocate(samples_times(samples), capacity, sizeof(int64_t));
    for (size_t i = 0; i < samples->values.count; i++)
        samples->values.items[i] =
            reallocate(samples_column(samples, i), capacity, sizeof(int64_t));
}

void samples_reserve(struct samples *samples, size_t capacity) {
    if (capacity > samples->capacity)
        set_capacity(samples, capacity);
}

void samples_trim(struct samples *samples) {
    if (samples->count >= FEWEST_TO_TRIM)
        set_capacity(samples, samples->count);
}

static int64_t round_time(const struct samples *samples, int64_t time_ns) {
    return samples->time_step_ns && time_ns != NO_TIME ? time_ns - time_ns % samples->time_step_ns
                                                       : time_ns;
}

size_t samples_append(struct samples *samples, uint32_t node, uint32_t labels, int64_t time_ns) {
    if (samples->count == samples->capacity) {
        if (samples->capacity >= INT32_MAX)
            memory_exhausted();
        samples_reserve(samples, samples->capacity * 2 + 256);
    }
    int64_t *times_ns = time_ns != NO_TIME || samples->time_ns ? samples_times(samples) : NULL;
    const size_t sample = samples->count++;
    samples_nodes(samples)[sample] = node;
    samples_labels(samples)[sample] = labels;
    if (times_ns)
        times_ns[sample] = round_time(samples, time_ns);
    return sample;
}

static bool can_combine(const struct samples *samples, size_t a, size_t b) {
    if (samples->node[a] != samples->node[b] || samples->labels[a] != samples->labels[b] ||
        samples_time(samples, a) != samples_time(samples, b))
        return false;
    for (size_t i = 0; i < samples->values.count; i++)
        if ((samples->values.items[i][a] < 0) != (samples->values.items[i][b] < 0))
            return false;
    return true;
}

static void move_sample(struct samples *samples, size_t from, size_t to) {
    samples_nodes(samples)[to] = samples->node[from];
    samples_labels(samples)[to] = samples->labels[from];
    if (samples->time_ns)
        samples_times(samples)[to] = samples->time_ns[from];
    for (size_t i = 0; i < samples->values.count; i++)
        samples_column(samples, i)[to] = samples->values.items[i][from];
}

void samples_combine(struct samples *samples) {
    size_t slot_count = 16;
    while (slot_count < samples->count * 2)
        slot_count *= 2;
    uint32_t *kept_plus_one = allocate_table(slot_count, sizeof *kept_plus_one);
    uint32_t kept = 0;
    for (size_t sample = 0; sample < samples->count; sample++) {
        const uint64_t key[] = {(uint64_t)samples->node[sample] << 32 | samples->labels[sample],
                                (uint64_t)samples_time(samples, sample)};
        size_t at = XXH3_64bits(key, sizeof key) & (slot_count - 1);
        while (kept_plus_one[at] && !can_combine(samples, kept_plus_one[at] - 1, sample))
            at = (at + 1) & (slot_count - 1);
        if (!kept_plus_one[at]) {
            move_sample(samples, sample, kept);
            kept_plus_one[at] = ++kept;
            continue;
        }
        for (size_t i = 0; i < samples->values.count; i++)
            samples_column(samples, i)[kept_plus_one[at] - 1] += samples->values.items[i][sample];
    }
    free(kept_plus_one);
    samples->count = kept;
}

static uint64_t time_covered_ns(const struct samples *samples) {
    int64_t first = INT64_MAX;
    int64_t last = NO_TIME;
    for (size_t i = 0; samples->time_ns && i < samples->count; i++) {
        if (samples->time_ns[i] == NO_TIME)
            continue;
        first = MIN(first, samples->time_ns[i]);
        last = MAX(last, samples->time_ns[i]);
    }
    return last == NO_TIME ? 0 : (uint64_t)last - (uint64_t)first;
}

void samples_coarsen(struct samples *samples, size_t most) {
    const int64_t widest_step = (int64_t)(time_covered_ns(samples) / FEWEST_TIME_STEPS);
    while (samples->count > most) {
        const int64_t step =
            samples->time_step_ns ? samples->time_step_ns * 10 : FIRST_TIME_STEP_NS;
        if (step > widest_step)
            return;
        samples->time_step_ns = step;
        for (size_t i = 0; i < samples->count; i++)
            samples_times(samples)[i] = round_time(samples, samples->time_ns[i]);
        samples_combine(samples);
    }
}

struct reordering {
    struct samples *samples;
    const struct keyed_id *order;
};

static inline void *gathered(const struct reordering *reordering, const void *column, size_t size) {
    if (!column)
        return NULL;
    const size_t count = reordering->samples->count;
    const struct keyed_id *order = reordering->order;
    char *result = pool_allocate(count, size);
    for (size_t i = 0; i < count; i++)
        memcpy(result + i * size, (const char *)column + order[i].id * size, size);
    free((void *)column);
    return result;
}

enum { COLUMN_TIMES, COLUMN_NODES, COLUMN_LABELS, FIRST_VALUE_COLUMN };

static void reorder_column(void *context, size_t column) {
    const struct reordering *reordering = context;
    struct samples *samples = reordering->samples;
    if (column == COLUMN_NODES || column == COLUMN_LABELS) {
        const uint32_t **ids = column == COLUMN_NODES ? &samples->node : &samples->labels;
        *ids = gathered(reordering, *ids, sizeof **ids);
    } else {
        const int64_t **numbers = column == COLUMN_TIMES
                                      ? &samples->time_ns
                                      : &samples->values.items[column - FIRST_VALUE_COLUMN];
        *numbers = gathered(reordering, *numbers, sizeof **numbers);
    }
}

void samples_reorder(struct samples *samples, const struct keyed_id *order) {
    pool_for_each(FIRST_VALUE_COLUMN + samples->values.count, reorder_column,
                  &(struct reordering){samples, order});
    samples->capacity = samples->count;
}

void samples_release(struct samples *samples) {
    while (samples->values.count)
        samples_remove_column(samples, samples->values.count - 1);
    VECTOR_RELEASE(samples->values);
    free((void *)samples->node);
    free((void *)samples->labels);
    free((void *)samples->time_ns);
    *samples = (struct samples){0};
}
